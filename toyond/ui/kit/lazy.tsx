// A component whose code is fetched when it is first shown.

import { signal } from "@preact/signals";
import type { ComponentType, FunctionComponent } from "preact";
import { Button } from "./Button";
import { Empty, Loading } from "./Status";

export function lazy<Props extends object>(
	what: string,
	load: () => Promise<ComponentType<Props>>,
): FunctionComponent<Props> {
	const state = signal<ComponentType<Props> | "loading" | "failed">("loading");
	let asked = false;

	return (props) => {
		const Loaded = state.value;

		if (!asked)
			load()
				.catch(() => "failed" as const)
				.then((result) => {
					state.value = result;
				});
		asked = true;

		if (Loaded === "loading") return <Loading what={what} />;
		if (Loaded !== "failed") return <Loaded {...props} />;
		return (
			<Empty
				icon="alert"
				title={`Could not load ${what}`}
				action={<Button onClick={() => location.reload()}>Reload</Button>}
			>
				Toyon has stopped, or has been upgraded since this page was opened.
			</Empty>
		);
	};
}
