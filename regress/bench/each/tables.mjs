// All that there is to time, read from the product's own tables.

import fs from "node:fs";
import { root } from "../../lib/machine.mjs";

const OWN = "/worktrees/:worktree";

// What is not timed, by the reason.
const UNTIMED = {
	"it waits on another host or program": [
		...[
			"toyonctl pr",
			"toyonctl update",
			"toyonctl deploy",
			"toyonctl service",
		],
		...[`GET ${OWN}/pr`, "POST /update", "POST /agents/:agent/install"],
		...["POST /agents/:agent/login", "STREAM /agents/:agent/terminal"],
		...["POST /agents/:agent/door", "DELETE /agents/:agent/door"],
	],
	"it is a part of exec, forward, shell or pair": [
		...[`POST ${OWN}/exec`, `POST ${OWN}/connect`, "POST /pair"],
		...[`POST ${OWN}/terminals/:terminal/attach`, "POST /previews/cookie"],
	],
	"it is new, or the list of changes, once for each variant": [
		"POST /variants",
		"view variants",
	],
	"it is archive, and then rm": ["toyonctl uninstall", `POST ${OWN}/release`],
};

function listed(file, pattern, name) {
	const text = fs.readFileSync(`${root}/${file}`, "utf8");
	const names = [...text.matchAll(pattern)].map((match) => name(...match));

	if (names.length === 0) throw new Error(`${file} no longer has its table`);
	return names;
}

const view = (_, name) => `view ${name}`;
const everything = () => [
	...listed("toyonctl/cmd.c", /&cmd_(\w+)/g, (_, name) => `toyonctl ${name}`),
	...listed(
		"toyond/engine/api/api.c",
		/{ "?([A-Z]+)(?:"|_METHOD), "(\/[^"]*)"/g,
		(_, method, path) => `${method} ${path}`,
	),
	...listed("toyond/ui/shell/views.ts", /\bview: "(\w+)"/g, view),
	...listed("toyond/ui/shell/Page.tsx", /page [!=]== "(\w\w+)"/g, view),
];

// Returns the excuses, and what is neither timed nor excused.
export function account(works) {
	const known = new Set([
		...works.flatMap(({ times = [] }) => times),
		...Object.values(UNTIMED).flat(),
	]);

	return {
		excuses: Object.entries(UNTIMED).map(
			([why, names]) => `Not timed, as ${why}: ${names.join(", ")}.`,
		),
		missing: everything().filter((name) => !known.has(name)),
	};
}
