// Asking the daemon from a component.

import { useEffect, useRef, useState } from "preact/hooks";
import { report } from "../kit/Toasts";
import { address, api, explain, type Query, request } from "./api";
import { epoch } from "./store";

export interface Answer<T> {
	data?: T;
	error?: string;
	retry(): void;
}

// Asks again when `fresh` changes, such as version("walls", id), and shows the
// last answer meanwhile.  One request is under way at a time.  A path of null
// asks nothing.
export function useQuery<T>(
	path: string | null,
	query?: Query,
	fresh: unknown = epoch.value,
): Answer<T> {
	const wanted = path === null ? null : address(path, query);
	const [got, setGot] = useState<{ of?: string; data?: T; error?: string }>({});
	const state = useRef({ wanted, busy: false, again: false }).current;

	async function ask(): Promise<void> {
		state.again = true;
		if (state.busy) return;

		state.busy = true;
		while (state.again && state.wanted !== null) {
			const of = state.wanted;

			state.again = false;
			await api.get<T>(of).then(
				(data) => setGot({ of, data }),
				(error) =>
					setGot((old) => ({
						of,
						data: old.of === of ? old.data : undefined,
						error: explain(error),
					})),
			);
		}
		state.busy = false;
	}

	useEffect(() => {
		state.wanted = wanted;
		ask();
		return () => {
			state.wanted = null;
		};
	}, [wanted, fresh]);

	return { ...(got.of === wanted ? got : {}), retry: ask };
}

// An address for an <img>, which could not send the token.  A path of null asks
// nothing.
export function usePicture(path: string | null): {
	url?: string;
	error?: string;
} {
	const [got, setGot] = useState({});

	useEffect(() => {
		if (path === null) return;

		const loaded = request("GET", path)
			.then((reply) => reply.blob())
			.then(URL.createObjectURL);
		let wanted = true;

		loaded.then(
			(url) => wanted && setGot({ url }),
			(error) => wanted && setGot({ error: explain(error) }),
		);
		return () => {
			wanted = false;
			loaded.then(URL.revokeObjectURL, () => {});
		};
	}, [path]);
	return got;
}

export interface Action {
	busy: boolean;
	error?: string;
	// Does nothing while busy.  Resolves to whether the work succeeded.
	run(work: () => Promise<unknown>): Promise<boolean>;
}

// A failure becomes a toast, unless the caller shows `error` in place.
export function useAction(failures: "toast" | "inline" = "toast"): Action {
	const [state, setState] = useState<Omit<Action, "run">>({ busy: false });
	const running = useRef(false);

	async function run(work: () => Promise<unknown>): Promise<boolean> {
		if (running.current) return false;

		running.current = true;
		setState({ busy: true });
		try {
			await work();
			setState({ busy: false });
			return true;
		} catch (error) {
			if (failures === "toast") report(error);
			setState({ busy: false, error: explain(error) });
			return false;
		} finally {
			running.current = false;
		}
	}

	return { ...state, run };
}
