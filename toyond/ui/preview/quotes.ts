// Putting what a preview shows into the message, which only the user sends.

import { addQuote, type Quote } from "../core/draft";
import { count } from "../core/format";
import { go, linkTo } from "../core/route";
import { phone } from "../core/screen";
import { toast } from "../kit/Toasts";
import { type PageError, type Picked, pathOf, visible } from "./messages";
import type { Server } from "./servers";

const LOG_MAX = 6000;
const ERRORS_MAX = 20;

export function quote(id: string, what: Quote): void {
	addQuote(id, what);

	// Were a page able to bring up the chat, a tap meant for it could land on Send.
	if (phone.value)
		toast("Added to the message", {
			label: "Write",
			run: () => go(linkTo(id, "chat")),
		});
}

export function ofElement(picked: Picked): Quote {
	const { component, file, line, selector, html, url } = picked;
	const tag = `<${/^<([\w-]{1,40})/.exec(html)?.[1] ?? "element"}>`;
	const source = file && line ? `${file}:${line}` : file;
	const facts = [
		`page: ${pathOf(url)}`,
		component && `component: ${component}`,
		source && `source: ${source}`,
		`selector: ${selector}`,
		html,
	];

	return {
		label: [tag, component, source.split("/").at(-1)].filter(Boolean).join(" "),
		text: `An element of the preview, as its page describes it:\n${facts.filter(Boolean).join("\n")}`,
	};
}

// Most browsers begin a stack with the message.
export function traceOf({ message, stack }: PageError): string {
	return stack.includes(message) ? stack : `${message}\n${stack}`.trim();
}

export function ofErrors(errors: PageError[]): Quote {
	const shown = errors.slice(0, ERRORS_MAX);
	const traces = shown.map((error) =>
		`${traceOf(error)}\n(on ${pathOf(error.url)})`.replaceAll(
			new URL(error.url).origin,
			"",
		),
	);

	return {
		label: count(shown.length, "page error"),
		text: `The preview’s page reports:\n${traces.join("\n\n")}`,
	};
}

export function ofLog({ name, command, state }: Server, log: string): Quote {
	const news = state === "failed" ? "has crashed. Its log ends" : "has logged";

	return {
		label: `Log of ${name}`,
		text: `The dev server ${name} ${news}:\n$ ${command}\n${visible(log.slice(-LOG_MAX))}`,
	};
}
