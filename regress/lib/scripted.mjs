// The usual opening of a test file.

import { after } from "node:test";
import { scriptedAgent } from "./agents.mjs";
import { machine } from "./machine.mjs";

// A machine with the scripted agent, which is closed after the file's tests.
export async function scriptedMachine() {
	const m = await machine({ after });

	await scriptedAgent(m);
	return m;
}
