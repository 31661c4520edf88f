// Completing an @file or a /command as it is typed.

import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useQuery } from "../core/query";
import { Icon } from "../kit/Icon";
import type { Offers } from "./offers";

const SHOWN_MAX = 30;

interface Match {
	word: string;
	name: string;
	hint: string;
}

export interface Completion {
	list: VNode | false;
	active: string | undefined; // the id of the option
	// Returns whether it took the key.
	press(event: KeyboardEvent): boolean;
}

function fileMatch(path: string): Match {
	const at = path.lastIndexOf("/");

	return {
		word: /\s/.test(path) ? `@"${path}"` : `@${path}`,
		name: path.slice(at + 1),
		hint: path.slice(0, Math.max(at, 0)),
	};
}

function commandMatches(typed: string, { commands = [] }: Offers): Match[] {
	const wanted = typed.slice(1).toLowerCase();
	const at = (name: string): number => name.toLowerCase().indexOf(wanted);

	return commands
		.filter(({ name }) => name && at(name) >= 0)
		.sort((a, b) => at(a.name) - at(b.name))
		.slice(0, SHOWN_MAX)
		.map(({ name, description, hint }) => ({
			word: `/${name}`,
			name: `/${name} ${hint ?? ""}`,
			hint: description ?? "",
		}));
}

// The last matches stay while the next are asked for, but cannot be chosen.
function useFiles(of: string, query?: string): [Match[], stale: boolean] {
	const asking = query !== undefined;
	const { data, error } = useQuery<{ paths: string[] }>(
		asking ? `${of}/files` : null,
		{ query, limit: SHOWN_MAX },
	);
	const last = useRef<Match[]>([]);

	if (!asking || error || data)
		last.current = (asking && data?.paths.map(fileMatch)) || [];
	return [last.current, !data];
}

// `before` is the text up to the caret, and `replace` changes its end.
export function useCompletion(
	before: string,
	source: { files: string; offers: Offers },
	replace: (length: number, word: string) => void,
): Completion {
	const typed =
		/^\/\S*$/.exec(before)?.[0] ?? /(?<!\S)@\S*$/.exec(before.slice(-500))?.[0];
	const [state, setState] = useState({ typed, index: 0, dismissed: false });
	const { index = 0, dismissed = false } = state.typed === typed ? state : {};
	const isFile = typed?.[0] === "@";
	const [files, stale] = useFiles(
		source.files,
		isFile ? typed.slice(1) : undefined,
	);
	const found = !typed || isFile ? files : commandMatches(typed, source.offers);
	const matches = dismissed ? [] : found;
	const active = matches[index] && `completion-${index}`;
	const choose = (match?: Match): void =>
		match && replace(typed?.length ?? 0, `${match.word} `);

	useEffect(() => {
		document.getElementById(active ?? "")?.scrollIntoView({ block: "nearest" });
	}, [active]);

	function press({ key, shiftKey }: KeyboardEvent): boolean {
		const step = { ArrowDown: 1, ArrowUp: matches.length - 1 }[key];

		if (matches.length === 0 || shiftKey) return false;
		if (step !== undefined)
			setState({ typed, index: (index + step) % matches.length, dismissed });
		else if (key === "Escape") setState({ typed, index, dismissed: true });
		else if (key !== "Enter" && key !== "Tab") return false;
		else if (!isFile || !stale) choose(matches[index]);
		return true;
	}

	return {
		active,
		press,
		list: matches.length > 0 && (
			<div
				id="completions"
				class="completions"
				role="listbox"
				aria-label={isFile ? "Files" : "Commands"}
				aria-busy={isFile && stale}
				tabIndex={0}
			>
				{matches.map((match, i) => (
					<button
						type="button"
						id={`completion-${i}`}
						class="item"
						role="option"
						tabIndex={-1}
						aria-selected={i === index}
						onMouseDown={(event) => event.preventDefault()}
						onClick={() => choose(match)}
					>
						{isFile && <Icon name="file" />}
						<bdi class="clip">{match.name}</bdi>
						<bdi class="grow clip muted small">{match.hint}</bdi>
					</button>
				))}
			</div>
		),
	};
}
