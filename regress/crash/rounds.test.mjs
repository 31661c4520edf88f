// A few of the rounds that `make crash` plays by the hundred.

import { test } from "node:test";
import { machine } from "../lib/machine.mjs";
import { describe, playRounds } from "./rounds.mjs";

test("kills at random moments lose nothing and leave nothing", async (t) => {
	const seed = process.env.SEED ?? "1";

	t.diagnostic(describe(await playRounds(await machine(t), { seed, last: 8 })));
});
