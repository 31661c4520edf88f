// One terminal's screen and keyboard.

import "@xterm/xterm/css/xterm.css";
import "./terminal.css";

import { useSignal } from "@preact/signals";
import { FitAddon } from "@xterm/addon-fit";
import { WebLinksAddon } from "@xterm/addon-web-links";
import { Terminal } from "@xterm/xterm";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { commandFor, keysOf, LEAVE_KEYS } from "../core/commands";
import { isDark, phone } from "../core/screen";
import { copy } from "../kit/Toasts";
import { Feed, type Source } from "./feed";
import { KeyRow, withControl } from "./KeyRow";
import { lookOf } from "./look";
import { withAdoptedSheets } from "./styles";

const SCROLLBACK_LINES = 10_000;

// Keys that shells have no use for.  On a Mac, every key with Command is one.
const SPARE_KEYS = /^(alt\+(\d|up|down)|mod\+shift\+.*)$/;

function follow(_: MouseEvent, url: string): void {
	if (/^https?:\/\//i.test(url)) open(url, "_blank", "noopener,noreferrer");
}

function newTerminal(host: HTMLElement): Terminal {
	const terminal = new Terminal({
		...lookOf(host),
		scrollback: SCROLLBACK_LINES,

		// A link's text can say anything, so its tooltip says where it leads.
		linkHandler: {
			activate: follow,
			hover: (_, url) => host.setAttribute("title", url),
			leave: () => host.removeAttribute("title"),
		},
	});

	terminal.loadAddon(new WebLinksAddon(follow));
	withAdoptedSheets(() => terminal.open(host));
	return terminal;
}

function isForShell(
	event: KeyboardEvent,
	terminal: Terminal,
	leave: () => void,
): boolean {
	const keys = keysOf(event);
	const own = {
		[LEAVE_KEYS]: leave,
		"mod+shift+c": () =>
			terminal.hasSelection() && copy(terminal.getSelection()),
	}[keys];

	if (own && event.type === "keydown") {
		event.preventDefault();
		own();
	}
	return (
		!own && !((event.metaKey || SPARE_KEYS.test(keys)) && commandFor(event))
	);
}

interface Props extends Source {
	shown?: boolean;
	// It takes the focus when it is first shown, and whenever this changes.
	focus?: unknown;
	onSize?(rows: number, columns: number): void;
}

// For another source, give it another key.
export function Screen(props: Props): VNode {
	const { shown = true } = props;
	const host = useRef<HTMLDivElement>(null);
	const latest = useRef(props);
	const control = useSignal(false);
	const [terminal, setTerminal] = useState<Terminal>();

	latest.current = props;
	useEffect(() => {
		const element = host.current as HTMLElement;
		const made = newTerminal(element);
		const fitter = new FitAddon();
		const observer = new ResizeObserver(fit);

		function fit(): void {
			if (element.offsetParent === null) return;
			fitter.fit();
			latest.current.onSize?.(made.rows, made.cols);
		}

		made.loadAddon(fitter);
		fit();
		observer.observe(element);

		// Another browser may have given the shell its own size.
		made.textarea?.addEventListener("focus", fit);

		const feed = new Feed(made, props);
		made.attachCustomKeyEventHandler((event) =>
			isForShell(event, made, () => element.focus()),
		);
		made.onBinary((data) =>
			feed.send(Uint8Array.from(data, (byte) => byte.charCodeAt(0))),
		);
		made.onData((data) => {
			feed.send(control.peek() ? withControl(data) : data);
			control.value = false;
		});
		setTerminal(made);
		return () => {
			observer.disconnect();
			feed.close();
			made.dispose();
		};
	}, []);

	useEffect(() => {
		if (terminal && host.current) terminal.options = lookOf(host.current);
	}, [isDark()]);

	useLayoutEffect(() => {
		if (shown) terminal?.focus();
	}, [terminal, shown, props.focus]);

	return (
		<div class="pane terminal-screen" hidden={!shown}>
			<div ref={host} class="terminal-host" tabIndex={-1} />
			{terminal && phone.value && (
				<KeyRow terminal={terminal} control={control} />
			)}
		</div>
	);
}
