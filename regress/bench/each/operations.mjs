// The operations of the API, but for those that a command stands for.

import { script } from "../../lib/agents.mjs";
import { connect } from "../../lib/socket.mjs";
import { EDITED } from "./cases.mjs";

const OWN = "/worktrees/:worktree";
const TERMINAL = `${OWN}/terminals/:terminal`;

const filled = (s, route) =>
	route.replace(/:(\w+)/g, (_, name) => s[name === "worktree" ? "id" : name]);

// A :name in the line stands for what the scene has under that name.
function operation(line, { body, ...more } = {}) {
	const [method, route] = line.split(" ");

	return {
		name: line.replace(OWN, "~").replace(/range=:range&?/, "range&"),
		times: [line.split("?")[0]],
		run: (s) => s.api(method, filled(s, route), body?.(s)),
		...more,
	};
}

// To its first bytes.
const stream = (path, args, more) =>
	operation(`STREAM ${path}`, {
		async run(s) {
			const socket = await connect(null, s.m);

			await socket.open(filled(s, path), args).until(({ size }) => size > 0);
			socket.close();
		},
		...more,
	});

async function lookUp(s) {
	const { range, total } = await s.api("GET", "changes?limit=0");
	const { files } = await s.api("GET", `changes?range=${range}&limit=5000`);
	const largest = files.reduce((a, b) => (b.added > a.added ? b : a));

	Object.assign(s, { range, index: largest.index, blob: files[0].blob });
	s.lastPage = Math.max(total - 500, 0);
	s.project = (await s.api("GET", "/projects"))[0].id;
	s.name = "web";
}

async function openTerminal(s) {
	s.terminal ??= (await s.api("POST", "terminals")).id;
}

async function attach(s) {
	const { id } = await s.api("POST", "/attachments?name=a.txt", "Text");

	await s.api("POST", "messages", { text: script(), attachments: [id] });
	await s.m.ok("wait", s.id);

	const tail = await s.api("GET", "chat?tail=20000");

	s.attachment = /[^/"]*a\.txt(?=")/.exec(/"path":"[^"]*"/.exec(tail))[0];
}

const gets = (routes, more) =>
	routes.map((route) => operation(`GET ${route}`, more));
const own = (routes) => routes.map((route) => `${OWN}/${route}`);
const terminal = { before: openTerminal };

export const OPERATIONS = [
	...gets(["/status", "/doctor", "/policy", "/update", "/agents", "/folders"]),
	...gets(["/projects", "/worktrees", "/cards", "/remote", OWN]),
	...gets(["/search?query=absent"]),
	operation("GET /agents/:agent/offers", {
		run: (s) => s.api("GET", "/agents/scripted/offers"),
	}),
	...gets(own(["wait", "offers", "cards", "chat?tail=200000", "walls"])),
	...gets(own(["remedy?what=network&target=example.test:443", "comments"])),
	...gets(own(["changes", "diff?summary", "land"])),
	...gets(own(["commits", "checkpoints", "variants", "servers", "terminals"])),
	...gets(own(["files", "grep?query=const", `file?path=${EDITED}`])),
	...gets(
		own(["changes?range=:range&offset=:lastPage", "blob?id=:blob"]).concat(
			own(["hunks?range=:range&index=:index", "servers/:name/log"]),
			"/projects/:project/files?query=cart",
			"/projects/:project/branches",
		),
		{ before: lookUp },
	),
	operation(`GET ${OWN}/check`, { before: (s) => s.m.ok("check", s.id) }),
	operation(`GET ${OWN}/attachment?name=:attachment`, {
		before: attach,
		once: true,
	}),
	operation("POST /attachments?name=a.txt", { body: () => "x".repeat(1e6) }),
	operation("POST /tickets"),
	operation("POST /session", {
		before: async (s) => Object.assign(s, await s.api("POST", "/tickets")),
		body: ({ ticket }) => ({ ticket }),
		once: true,
	}),
	operation("POST /deploy", { body: () => ({ name: "shop" }) }),
	operation("POST /projects", { body: (s) => ({ path: s.repo }) }),
	operation("GET /settings?path=:repo"),
	operation("PUT /settings", {
		async before(s) {
			s.settings = (await s.api("GET", `/settings?path=${s.repo}`)).text;
		},
		body: (s) => ({ path: s.repo, text: s.settings, was: s.settings }),
	}),
	operation(`POST ${OWN}/setup`),
	operation(`POST ${OWN}/open`),
	operation(`POST ${OWN}/offers`),
	operation(`POST ${OWN}/servers/:name/restart`, { before: lookUp }),
	operation(`POST ${OWN}/model`, { body: () => ({ model: "plain" }) }),
	operation(`DELETE ${OWN}/comments/:comment`, {
		async before(s) {
			const comment = { path: EDITED, line: 1, text: "Why?" };

			await s.api("POST", "comments", comment);
			s.comment = (await s.api("GET", "comments")).at(-1).id;
		},
		once: true,
	}),
	stream("/events"),
	stream(`${OWN}/chat`),
	operation(`POST ${OWN}/terminals`, { once: true }),
	operation(`POST ${TERMINAL}/resize`, terminal),
	operation(`POST ${TERMINAL}/input?text=a`, terminal),
	operation(`GET ${TERMINAL}/output`, terminal),
	stream(`${TERMINAL}/attach`, {}, terminal),
	operation(`DELETE ${TERMINAL}`, { ...terminal, once: true }),
];
