// usage: node regress/crash/run.mjs crash|soak [ARGUMENT...]
// Runs one of the two long tests in namespaces of its own.

import { isolatedAloud } from "../lib/isolate.mjs";
import { root } from "../lib/paths.mjs";

const [name, ...args] = process.argv.slice(2);
const script = `${root}/regress/crash/${name}.mjs`;
const { code } = await isolatedAloud([process.execPath, script, ...args]);

process.exitCode = code ?? 1;
