// Shows that the collector hears a report from behind every kind of wall.

import { isolated } from "../lib/isolate.mjs";
import { root } from "../lib/paths.mjs";
import { collected, withSources } from "./reports.mjs";

const { code, stderr } = await isolated(
	collected([process.execPath, `${root}/regress/sanitize/planted.mjs`]),
	300,
);
const unheard = ["engine", "chat", "front", "worker"].filter(
	(name) =>
		!new RegExp(`from toyon-${name}\n=+\n.*heap-buffer-overflow`).test(stderr),
);

if (code === 0 || unheard.length > 0) {
	console.error(withSources(stderr));
	console.error(`A planted fault was missed: ${unheard.join(", ")}`);
	process.exit(1);
}
console.log("Planted faults were heard: engine, chat, front and worker.");
