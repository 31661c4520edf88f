// Where the checkout and its build are.

import path from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url)).replace(
	/\/$/,
	"",
);
export const obj = path.join(root, "obj");

// make sanitize has a build of its own.  What cannot hold there is skipped:
// test(name, unlessSanitized("why not"), ...).
export const sanitized = Boolean(process.env.SANITIZED);
export const unlessSanitized = (why) => ({ skip: sanitized && why });
export const measuresMemory = unlessSanitized("ASan holds on to freed memory");
export const build = sanitized ? path.join(obj, "sanitize") : obj;

export const bin = path.join(build, "bin");
export const libexec = path.join(build, "libexec/toyon");
export const nodeModules = path.join(root, "regress/node_modules");

// The program built from regress/fixtures/NAME.c.
export const fixture = (name) => path.join(build, "regress/fixtures", name);
