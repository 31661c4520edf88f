// Every example in the manual and the README, taken from the page and run.

import assert from "node:assert/strict";
import { test } from "node:test";
import { examples, GUIDES, PAGES } from "./pages.mjs";
import { SESSIONS } from "./sessions.mjs";
import { SETTINGS } from "./settings.mjs";

// Each is [page, what tells its example from the others there, how to run it].
const RUNNERS = [...SESSIONS, ...SETTINGS];

const fits = (name, text) => (runner) =>
	runner[0] === name && runner[1].test(text);

for (const name of [...GUIDES, ...PAGES])
	for (const text of examples(name))
		test(`${name}: ${text.replace(/\s+/g, " ").slice(0, 50)}`, (t) => {
			const runners = RUNNERS.filter(fits(name, text));

			assert.equal(runners.length, 1, "it needs exactly one of RUNNERS");
			return runners[0][2](t, text);
		});

test("no runner has lost its example", () => {
	for (const [name, pattern] of RUNNERS)
		assert.ok(
			examples(name).some((text) => pattern.test(text)),
			`${name}: ${pattern}`,
		);
});
