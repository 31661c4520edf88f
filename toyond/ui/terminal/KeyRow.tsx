// The keys that a phone's keyboard lacks.

import type { Signal } from "@preact/signals";
import type { Terminal } from "@xterm/xterm";
import type { VNode } from "preact";
import { Button } from "../kit/Button";

const ARROWS = { left: "D", down: "B", up: "A", right: "C" } as const;

export function withControl(key: string): string {
	return /^[ -~]$/.test(key)
		? String.fromCharCode(key.charCodeAt(0) & 0x1f)
		: key;
}

// While control is set, the next key is typed with Ctrl.
export function KeyRow(props: {
	terminal: Terminal;
	control: Signal<boolean>;
}): VNode {
	const { terminal, control } = props;

	function arrow(letter: string): void {
		const opening = terminal.modes.applicationCursorKeysMode ? "O" : "[";

		terminal.input(`\x1b${control.value ? "[1;5" : opening}${letter}`);
	}

	function toggleControl(): void {
		control.value = !control.value;
		terminal.focus();
	}

	// Were a button to take the focus, the phone's keyboard would close.
	return (
		<fieldset
			class="row terminal-keys"
			aria-label="More keys"
			onMouseDown={(event) => event.preventDefault()}
		>
			<Button onClick={() => terminal.input("\x1b")}>Esc</Button>
			<Button onClick={() => terminal.input("\t")}>Tab</Button>
			<Button pressed={control.value} onClick={toggleControl}>
				Ctrl
			</Button>
			{(["left", "down", "up", "right"] as const).map((way) => (
				<Button
					key={way}
					look="plain"
					icon={way}
					label={`Arrow ${way}`}
					onClick={() => arrow(ARROWS[way])}
				/>
			))}
		</fieldset>
	);
}
