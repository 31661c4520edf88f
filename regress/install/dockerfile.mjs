// Follows a Dockerfile with no container engine.  Any instruction that the
// image does not use is an error.

import assert from "node:assert/strict";
import fs from "node:fs";
import { run, succeeded } from "../lib/process.mjs";
import { layer, prepared } from "./roots.mjs";

function instructions(text) {
	return text
		.replaceAll("\\\n", "")
		.split("\n")
		.filter((line) => /^[A-Z]/.test(line))
		.map((line) => line.match(/^(\w+) (.*)$/).slice(1));
}

async function change(stage, action) {
	const next = layer(stage.root);

	await action(next);
	Object.assign(stage, { root: next.root, changed: true });
}

const STEPS = {
	async RUN(stage, script) {
		if (stage.changed) await change(stage, (next) => next.sh(script));
		else stage.root = await prepared(stage.root, script);
	},
	ADD(stage, text, { context }) {
		const [archive, to] = text.split(" ");

		return change(stage, async ({ files }) => {
			const argv = ["tar", "-xf", `${context}/${archive}`, "-C", files + to];

			fs.mkdirSync(files + to, { recursive: true });
			succeeded(await run(argv), "tar");
		});
	},
	COPY(stage, text, { context, stages }) {
		const [, other, from, to] = text.match(/^(?:--from=(\w+) )?(\S+) (\S+)$/);
		const source = (other ? stages[other].root : [context])
			.map((folder) => `${folder}/${from}`)
			.find((file) => fs.existsSync(file));

		return change(stage, (next) => next.add(source, to));
	},
	ENTRYPOINT(stage, text) {
		stage.entry = JSON.parse(text);
	},
	EXPOSE(stage, port) {
		stage.port = Number(port);
	},
	VOLUME(stage, folder) {
		stage.volume = folder;
	},
};

// Returns each named stage, and the last as "image".  bases stand in for the
// images of a registry.
export async function build(context, bases) {
	const text = fs.readFileSync(`${context}/Dockerfile`, "utf8");
	const stages = {};

	for (const [word, rest] of instructions(text)) {
		if (word === "FROM") {
			const [from, , name = "image"] = rest.split(" ");

			stages[name] = { root: bases[from] ?? stages[from].root };
			stages.image = stages[name];
			continue;
		}
		assert.ok(word in STEPS, `${word} is not known here`);
		await STEPS[word](stages.image, rest, { context, stages });
	}
	return stages;
}
