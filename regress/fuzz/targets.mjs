// Each target: its seeds, how many inputs a short run tries, and the sources
// that it must get deep into, whose strings are also its dictionary.

import * as binary from "./seeds/binary.mjs";
import * as chat from "./seeds/chat.mjs";
import * as engine from "./seeds/engine.mjs";
import * as http from "./seeds/http.mjs";
import * as text from "./seeds/text.mjs";
import * as worker from "./seeds/worker.mjs";

const seeds = { ...binary, ...chat, ...engine, ...http, ...text, ...worker };

// The runs, and a pattern for the sources' paths less ".c".
const TABLE = {
	acp: [200, "toyond/chat/(?!mcp|forbid|shell|transcript).*"],
	agents: [2000, "toyond/agents/(catalog|entry)"],
	command: [2000, "toyond/chat/(forbid|shell)"],
	dispatcher: [150, "toyon-sandboxd/(asker|runner|sandbox|site)"],
	dns: [2000, "toyond/egress/(dns|names)"],
	door: [150, "lib/(ipc/door|terms/callback)|toyon-sandboxd/jobs/command"],
	engine: [
		150,
		"toyond/engine/(.*/)?(agent|api.*|card|chat|client.*|handoff.*|inquiry|mcp|offers|piece|previews|refusals|services|signin|task)",
	],
	envfile: [2000, "toyond/engine/project/envfile"],
	frames: [2000, "toyond/front/frames"],
	front: [
		150,
		"toyond/front/(api|bearer|engine|exchange.*|mcp|own|relay|site|socket|stream|upstream)",
	],
	git: [
		200,
		"toyon-sandboxd/(git/(changes|config|git|history|hunks|listing|rescue|snapshot|sync)|jobs/files)",
	],
	guess: [1000, "toyond/engine/project/guess"],
	hosts: [2000, "lib/terms/host"],
	mcp: [100, "toyond/chat/mcp.*"],
	messages: [2000, "lib/(ipc/msg.*|terms/(remote|spec))"],
	packet: [2000, "toyond/egress/queue_linux"],
	paths: [1000, "toyon-sandboxd/worker/resolve"],
	plist: [2000, "toyon-policyd/plist/plist"],
	policy: [2000, "lib/(json|terms/policy)"],
	request: [1000, "toyond/front/(cookie|flow.*|gate|head)"],
	response: [1000, "toyond/front/(csp|flow.*|html|rewrite|unpack)"],
	settings: [2000, "toyond/engine/project/(schema|settings.*)"],
	sieve: [1000, "toyon-sandboxd/tools/sieve.*"],
	terminal: [1000, "toyonctl/transcript"],
	text: [2000, "lib/text|toyond/(chat/linediff|engine/walls/blame)"],
	transcript: [100, "toyond/chat/(queue|transcript)"],
};

export const targets = Object.entries(TABLE).map(([name, [runs, paths]]) => ({
	name,
	runs,
	sources: new RegExp(`^(${paths})\\.c$`),
	seeds: seeds[name],
}));
