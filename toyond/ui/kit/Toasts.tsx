// News of something that the user asked for.  An error stays until dismissed.

import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { explain } from "../core/api";
import { Button } from "./Button";
import { Notice } from "./Status";

const STAY_MS = 6000;
const TOASTS_MAX = 4;

interface Toast {
	text: string;
	tone: "green" | "blue" | "red";
	action?: { label: string; run(): void };
}

const toasts = signal<Toast[]>([]);

function dismiss(gone: Toast): void {
	toasts.value = toasts.peek().filter((other) => other !== gone);
}

function add(fresh: Toast): void {
	const others = toasts.peek().filter(({ text }) => text !== fresh.text);

	toasts.value = [...others, fresh].slice(-TOASTS_MAX);
	if (fresh.tone !== "red") setTimeout(dismiss, STAY_MS, fresh);
}

export function toast(text: string, action?: Toast["action"]): void {
	add({ text, tone: "green", action });
}

// For when nothing was done.
export function hint(text: string): void {
	add({ text, tone: "blue" });
}

export function report(error: unknown): void {
	add({ text: explain(error), tone: "red" });
}

export function copy(text: string): void {
	navigator.clipboard.writeText(text).then(() => toast("Copied"), report);
}

export function Toasts(): VNode {
	return (
		<section class="toasts" aria-label="Notices" aria-live="polite">
			{toasts.value.map((one) => (
				<Notice
					key={one.text}
					tone={one.tone}
					action={
						<>
							{one.action && (
								<Button
									onClick={() => {
										dismiss(one);
										one.action?.run();
									}}
								>
									{one.action.label}
								</Button>
							)}
							<Button
								icon="close"
								label="Dismiss"
								onClick={() => dismiss(one)}
							/>
						</>
					}
				>
					{one.text}
				</Notice>
			))}
		</section>
	);
}
