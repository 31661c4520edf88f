// The end of a server's log.

import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { explain, request } from "../core/api";
import type { Worktree } from "../core/types";
import { type Server, serverPath } from "./servers";

const SHOWN_MAX = 100_000;

// Read again when the server's state changes, or `fresh` does.
export function useLog(
	worktree: Worktree,
	server: Server,
	fresh?: unknown,
): string | undefined {
	const path = `${serverPath(worktree, server)}/log`;
	const [log, setLog] = useState<string>();

	useEffect(() => {
		let wanted = true;

		request("GET", path)
			.then((reply) => reply.text())
			.catch(explain)
			.then((text) => wanted && setLog(text.slice(-SHOWN_MAX)));
		return () => {
			wanted = false;
		};
	}, [path, server.state, fresh]);
	return log;
}

export function Log({ text }: { text?: string }): VNode {
	const element = useRef<HTMLElement>(null);

	useLayoutEffect(() => {
		element.current?.scrollTo(0, element.current.scrollHeight);
	}, [text]);

	return (
		<section
			ref={element}
			class="scroll preview-log"
			aria-label="Log"
			// biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it
			tabIndex={0}
		>
			<pre class={text ? "" : "muted"}>
				{text === "" ? "It has written nothing yet." : text}
			</pre>
		</section>
	);
}
