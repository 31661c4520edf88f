// A browser inside the walls, as a project's own tests would start one.

import assert from "node:assert/strict";
import { test } from "node:test";
import { isRoot } from "../lib/machine.mjs";
import { desk, needs } from "./desk.mjs";

// Chromium will not start its own sandbox for root, inside the walls or out.
const FLAGS = ["--headless", "--disable-gpu", "--dump-dom"].concat(
	isRoot ? "--no-sandbox" : [],
);

const VISIT = `
import { execFile } from "node:child_process";
import http from "node:http";

const server = http.createServer((request, reply) => {
	reply.setHeader("content-type", "text/html");
	reply.end("<script>document.title = 6 * 7</script>");
});
server.listen(3000, () => {
	const args = [...process.argv.slice(2), "http://localhost:3000/"];

	execFile("chromium", args, (error, page) => {
		if (error) throw error;
		console.log(page);
		process.exit();
	});
});
`;

const { inside } = await desk(() => {}, { "visit.mjs": VISIT });

test(
	"Chromium runs a page's script, in its own sandbox unless root",
	needs("/usr/bin/chromium"),
	async () => {
		const page = await inside(`node visit.mjs ${FLAGS.join(" ")}`);

		assert.match(page, /<title>42<\/title>/);
	},
);
