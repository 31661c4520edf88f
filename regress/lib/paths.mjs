// Where the checkout and its build are.

import path from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url)).replace(
	/\/$/,
	"",
);
export const obj = path.join(root, "obj");
export const bin = path.join(obj, "bin");
export const libexec = path.join(obj, "libexec/toyon");
export const nodeModules = path.join(root, "regress/node_modules");

// The program built from regress/fixtures/NAME.c.
export const fixture = (name) => path.join(obj, "regress/fixtures", name);
