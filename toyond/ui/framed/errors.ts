// Reporting the page's errors.

import { cut, tell } from "./toyon";

const ERRORS_MAX = 100;

let errors = 0;

function report(kind: string, message: unknown, stack?: unknown): void {
	if (errors++ < ERRORS_MAX)
		tell("error", {
			kind,
			message: cut(message),
			stack: stack ? cut(stack) : null,
		});
}

function onError({ target, message, error }: ErrorEvent): void {
	if (target instanceof Element) {
		const { src, href } = target as { src?: string; href?: string };

		report("resource", `Could not load ${src ?? href}`);
	} else report("exception", message, error?.stack);
}

export function reportErrors(): void {
	addEventListener("error", onError, true);
	addEventListener("unhandledrejection", ({ reason }) =>
		report("rejection", reason?.message ?? reason, reason?.stack),
	);
}
