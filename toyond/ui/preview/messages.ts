// Reading what a framed page posts.  Its app's scripts can post anything.

const URL_MAX = 8192;
const TEXT_MAX = 2000;
const NAME_MAX = 300;
const LINE_MAX = 10_000_000;

const ERROR_KINDS = ["exception", "rejection", "resource"];

export interface PageError {
	kind: string;
	message: string;
	stack: string;
	url: string;
}

export interface Picked {
	selector: string;
	html: string;
	component: string;
	file: string;
	line: number | null;
	url: string;
}

export type Move = "push" | "replace" | "pop";

export type Message =
	| { type: "ready"; url: string }
	| { type: "moved"; url: string; how: Move }
	| { type: "error"; error: PageError }
	| { type: "picked"; picked: Picked }
	| { type: "cancelled" | "leave" };

// The user must see all that goes to the agent, so nothing invisible stays.
export function visible(text: string): string {
	return text
		.replace(/(?![\t\n])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu, "")
		.replace(/\p{Default_Ignorable_Code_Point}/gu, "");
}

function text(value: unknown, max = TEXT_MAX): string {
	return typeof value === "string" ? visible(value.slice(0, max)) : "";
}

function name(value: unknown): string {
	return text(value, NAME_MAX).replace(/\s/g, " ");
}

function line(value: unknown): number | null {
	const number = typeof value === "number" ? Math.trunc(value) : 0;

	return number > 0 && number < LINE_MAX ? number : null;
}

// The whole URL, unless it leads out of the base's origin.
export function within(base: string, address: unknown): string | undefined {
	if (typeof address !== "string" || address.length > URL_MAX) return;
	if (!URL.canParse(address, base)) return;

	const { href } = new URL(address, base);
	return href.startsWith(`${new URL(base).origin}/`) ? href : undefined;
}

export function pathOf(url: string): string {
	return url.slice(new URL(url).origin.length);
}

export function readMessage(data: unknown, home: string): Message | undefined {
	const given: Record<string, unknown> = Object(data);
	const { toyon: type, how, kind } = given;
	const url = within(home, given.url);

	if (url === undefined) return;
	switch (type) {
		case "ready":
			return { type, url };
		case "moved":
			return {
				type,
				url,
				how: how === "push" || how === "pop" ? how : "replace",
			};
		case "error":
			return {
				type,
				error: {
					kind: ERROR_KINDS.find((known) => known === kind) ?? "exception",
					message: text(given.message),
					stack: text(given.stack),
					url,
				},
			};
		case "picked":
			return {
				type,
				picked: {
					selector: name(given.selector),
					html: text(given.html),
					component: name(given.component),
					file: name(given.file),
					line: line(given.line),
					url,
				},
			};
		case "cancelled":
		case "leave":
			return { type };
	}
}
