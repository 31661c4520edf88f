// A few of the rounds that `make crash` plays by the hundred.

import { test } from "node:test";
import { machine } from "../lib/machine.mjs";
import { playRounds } from "./rounds.mjs";

test("kills at random moments lose nothing and leave nothing", async (t) => {
	t.diagnostic(await playRounds(await machine(t), 12, process.env.SEED ?? "1"));
});
