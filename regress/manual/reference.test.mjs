// The manual names all that the product's own tables have, and nothing else.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { machine } from "../lib/machine.mjs";
import {
	all,
	GUIDES,
	items,
	marked,
	PAGES,
	page,
	prose,
	section,
	tags,
	unique,
} from "./pages.mjs";
import { PATHS, read, source, table } from "./source.mjs";

const C = /\.[ch]$/;
const UI = /^toyond\/ui\/.*\.tsx?$/;
const EVERY_PAGE = [...PAGES, ...GUIDES].map(page).join("\n");

function assertSame(documented, real) {
	const lacking = (a, b) => unique(a.filter((word) => !b.includes(word)));

	assert.ok(real.length > 0, "the product's table was not found");
	assert.deepEqual(
		{
			notInTheManual: lacking(real, documented),
			notInTheProduct: lacking(documented, real),
		},
		{ notInTheManual: [], notInTheProduct: [] },
	);
}

const m = await machine();
after(() => m.close());

const usages = new Map();
for (const name of all(await m.ok("help"), /^ {2}([a-z]+) {2}/gm))
	usages.set(name, await m.ok("help", name));

const optionsOf = (name) =>
	all(usages.get(name), /^ +(?:-\w, )?--[\w-]+/gm).flatMap((line) =>
		line.trim().split(", "),
	);

// Each entry of toyonctl(1), with the commands that it is for.
const entries = items(section("toyonctl.1", "DESCRIPTION")).map((item) => ({
	...item,
	names: /^\.It Cm (\w+(?: , \w+)*)/.exec(item.head)[1].split(" , "),
}));

function shortOptions() {
	const [letters, words] = /^(\.Fl \w , [\s\S]*?)are short for\n([\s\S]*?) \.$/m
		.exec(section("toyonctl.1", "DESCRIPTION"))
		.slice(1)
		.map((text) => marked(text, "Fl"));

	return new Map(letters.map((letter, i) => [`-${letter}`, `-${words[i]}`]));
}

test("commands, each with its options and its fixed words", () => {
	const short = shortOptions();
	const documented = entries.flatMap(({ names, head }) => {
		const options = all(head, /Fl (-?\w[\w-]*)/g)
			.map((option) => `-${option}`)
			.map((option) => short.get(option) ?? option);
		const words = all(head.replace(/(Fl|Ar)( [^A-Z\s]\S*)+/g, ""), /\b[a-z]+/g);

		return names.flatMap((name) =>
			[...options, ...words]
				.filter((word) => word === name || !names.includes(word))
				.map((word) => `${name} ${word}`),
		);
	});
	const real = [...usages].flatMap(([name, usage]) =>
		all(
			usage.split("\n")[0].replace("usage: toyonctl", ""),
			/(?:--)?\b[a-z][a-z-]*/g,
		)
			.filter((word) => word !== "--json")
			.map((word) => `${name} ${word}`),
	);

	assertSame(documented, real);
	assertSame(
		[...short].map((pair) => pair.join(", ")),
		all([...usages.values()].join(""), /^ +(-\w, --[\w-]+)/gm),
	);
});

test("the commands that take no --json", () => {
	const [, exceptions] = /all but\n([\s\S]*?)take\n\.Fl -json/.exec(
		page("toyonctl.1"),
	);

	assertSame(
		marked(exceptions, "Cm"),
		[...usages.keys()].filter((name) => !optionsOf(name).includes("--json")),
	);
});

test("each command line in a page's text is one that toyonctl takes", () => {
	const lines = [
		...all(EVERY_PAGE, /^\.(?:Ic|Ql|Nm) toyonctl (.*)/gm).map((rest) =>
			prose(`.${rest}`),
		),
		...all(GUIDES.map(page).join(""), /`toyonctl ([^`]*)`/g),
	];

	for (const line of lines) {
		const [name] = /^[a-z]*/.exec(line);

		if (name === "") continue;
		assert.ok(usages.has(name), line);
		for (const option of all(line.split(" -- ")[0], / (--?\w[\w-]*)/g))
			assert.ok(optionsOf(name).includes(option), line);
	}
});

test("toyond's options", () => {
	const [letters] = all(source(/^toyond\/\w+\.c$/), /getopt\(.*?"(.*?)"/g);

	assertSame(tags(page("toyond.8"), "Fl"), all(letters, /\w/g));
});

test("make's targets", () => {
	const makefiles = PATHS.filter((file) => /GNUmakefile|\.mk$/.test(file));
	const targets = all(makefiles.map(read).join("\n"), /^([a-z -]+):/gm)
		.join(" ")
		.split(" ");
	const named = /(?:^\.(?:Ic|Ql) |^|`)make ([a-z-]+)(?=$|`| [ ,.;A-Z])/gm;

	for (const target of all(EVERY_PAGE, named))
		assert.ok(targets.includes(target), target);
});

// As "GET /worktrees/:/chat", and that again with each of its arguments.
const spelt = (method, path, parameters) => [
	`${method} ${path}`,
	...parameters.map((name) => `${method} ${path} ${name}`),
];

function realRoutes() {
	const api = /^toyond\/engine\/api\//;
	const macros = [
		...source(api).matchAll(/^#define (\w+) (\{(?:.*\\\n)*.*)/gm),
	];
	const text = macros.reduce(
		(rows, [, name, value]) =>
			rows.replace(
				new RegExp(`\\b${name}\\b`, "g"),
				value.replaceAll("\n", ""),
			),
		table(api, /struct operation operations\[\]/),
	);

	return text
		.split(/^\t\{ /m)
		.slice(1)
		.flatMap((row) => {
			const [method, path, ...parameters] = all(
				row.replace("STREAM_METHOD", '"STREAM"'),
				/"(.*?)"/g,
			);

			return spelt(method, path.replace(/:\w+/g, ":"), parameters);
		});
}

function documentedRoutes() {
	const heads = all(page("toyon-api.7"), /^\.It ((?:Sy \w+ )?Pa \/.*)/gm);

	return heads.flatMap((head) => {
		const [, method = "STREAM", path, rest] =
			/^(?:Sy (\w+) )?Pa (\S+)(.*)/.exec(
				head.replace(/ Ns Ar \w+( Ns Pa )?/g, ":"),
			);

		return spelt(method, path, all(rest, /\b[a-z]\w*/g));
	});
}

test("routes and streams, each with its arguments", () => {
	// The front answers this one itself.
	assertSame(documentedRoutes(), [...realRoutes(), "GET /socket"]);
});

test("a worktree's fields", async () => {
	const { body } = entries.find(({ names }) => names[0] === "show");

	assertSame(marked(body, "Va"), [
		...Object.keys(await m.worktree(await m.repo())),
		...["commit", "files", "added", "removed"],
	]);
});

const keysIn = (value) =>
	typeof value !== "object" || value === null
		? []
		: Object.entries(value).flatMap(([key, inner]) => [
				...(Array.isArray(value) ? [] : [key]),
				...keysIn(inner),
			]);

test("the fields of each reply that needs no argument", async () => {
	const files = { "toyon.json": '{"run": "true", "check": "true"}' };
	const w = await m.worktree(await m.repo({ files }));
	const known = [...marked(page("toyon-api.7"), "Cm"), ...keysIn(w)];
	const routes = realRoutes().filter((route) => /^GET \S+$/.test(route));

	await m.write(`${w.path}/made`, "new\n");
	for (const command of ["commit", "check"]) await m.ok(command, w.id);
	for (const route of routes.filter((r) => r !== "GET /doctor")) {
		const { status, body } = await m.api(
			"GET",
			route.slice(4).replace(":", w.id),
		);

		for (const key of status === 200 ? keysIn(body) : [])
			assert.ok(known.includes(key), `${route}: ${key}`);
	}
});

test("the keys of a project's settings", () => {
	const fields = table(
		/^toyond\/engine\/.*settings/,
		/struct schema_field \w+\[\]/,
	);
	const keys = section("toyon.json.5", "Keys");
	const nested = items(keys).filter(({ head }) => / (land|allow)$/.test(head));

	assertSame(
		[
			...tags(keys, "Ic"),
			...nested.flatMap(({ body }) => marked(body, "Ic")),
			...all(prose(keys), /"(\w+)":/g),
		],
		all(fields, /"(\w+)"/g),
	);
});

test("the keys of the policy", async () => {
	await m.ok("start");
	assertSame(
		tags(section("toyon-policy.5", "KEYS"), "Ic"),
		(await m.api("GET", "/policy")).body.map(({ key }) => key),
	);
});

test("the keys of agents.json", () => {
	assertSame(
		tags(section("toyon.7", "agents.json"), "Cm"),
		all(table(/^toyond\/agents\//, /\} keys\[\]/), /"(\w+)"/g),
	);
});

test("the kinds of rule", () => {
	const { body } = entries.find(({ names }) => names[0] === "allow");

	assertSame(
		tags(body, "Cm"),
		all(table(/^lib\/terms\//, /names\[RULE_KINDS\]/), /"(\w+)"/g),
	);
});

test("Toyon's own variables", () => {
	const internal = /^TOYON_(CODEX_.*|NOTHING|SERVER)$/;
	const real = [
		...all(source(C), /"(TOYON_[A-Z_]+)[="]/g),
		...all(source(/\.sh$/), /\bTOYON_[A-Z_]+/g),
	];

	assertSame(
		marked(EVERY_PAGE, "Ev").flatMap((word) => all(word, /^TOYON_\w+/g)),
		real.filter((name) => !internal.test(name)),
	);
});

test("the other variables that toyonctl reads, and agents' keys", () => {
	const read = all(source(/^toyonctl\//), /(?:getenv|is_set)\("(\w+)"\)/g);
	const keys = all(
		source(/^toyond\/agents\//),
		/"(\w+(?:_API_KEY|_AUTH_TOKEN|_BASE_URL))"/g,
	);
	const documented = marked(EVERY_PAGE, "Ev");

	for (const name of read) assert.ok(documented.includes(name), name);
	assertSame(
		marked(section("toyon.7", "Signing in"), "Ev").filter((name) =>
			/_(KEY|TOKEN|URL)$/.test(name),
		),
		keys,
	);
});

test("a transcript's events", () => {
	const written =
		/\b(?:chat_event\([^,]+, |report_\w*(?:row|text)\(|record_piece\(|store\(\w+, )"(\w+)"/g;

	assertSame(
		tags(section("toyon-api.7", "TRANSCRIPTS"), "Cm"),
		all(source(/^toyond\/(chat|engine)\//), written),
	);
});

test("the WebSocket's events and topics", () => {
	const events = section("toyon-api.7", "Events");
	const { body } = items(events).find(({ head }) => head.endsWith(" stale"));

	assertSame(
		tags(events, "Cm"),
		all(source(/^toyond\/engine\/api\/events/), /"type",\s+"(\w+)"/g),
	);
	assertSame(marked(body, "Cm"), [
		...all(source(C), /events_stale\("(\w+)"/g),
		...["topic", "worktree"],
	]);
});

test("the messages of a framed preview", () => {
	assertSame(
		tags(section("toyon-api.7", "FRAMED PREVIEWS"), "Cm"),
		all(source(/^toyond\/ui\/framed\//), /\b(?:tell|hear)(?:<.*>)?\("(\w+)"/g),
	);
});

test("the kinds of card", () => {
	assertSame(
		tags(section("toyon.7", "Cards"), "Cm"),
		all(table(/^toyond\/engine\//, /struct card_kind \w+\[\]/), /"(\w+)"/g),
	);
});

test("the web UI's keys", () => {
	const code = source(UI).replace(/^\s*\/\/.*/gm, "");
	const tabs = all(source(/\/views\.ts$/), /\bview: "(\w+)"/g);
	const real = [
		...all(code, /"((?:mod|alt|shift)\+[^"]+)"/g),
		...all(code, /\bkeys(?:: |=| === )"([^"]+)"/g),
		...all(code, /"[A-Z][^"]*",\s+"([a-z?])",\s+[\w(]/g),
		...["alt+1", `alt+${tabs.length}`],
	];
	const documented = items(section("toyon.7", "Keys"))
		.flatMap(({ head }) => prose(head.split(" Ta ")[0]).split(/, | to /))
		.map((keys) => keys.toLowerCase().replace("ctrl", "mod"))
		.map((keys) => keys.replace(/esc$/, "escape"));

	assertSame(documented, real);
});

test("SECURITY.md asks for a private report, and says what it needs", () => {
	const text = page("SECURITY.md");

	assert.match(text, /privately[\s\S]*\*\*Security\*\* tab/);
	assert.match(text, /A report needs:\n\n(- .*\n){3}/);
});

test("references to pages and sections lead somewhere", () => {
	for (const [, name, number] of EVERY_PAGE.matchAll(/^\.Xr (toyon\S*) (\d)/gm))
		assert.ok(PAGES.includes(`${name}.${number}`), `${name}(${number})`);
	for (const name of PAGES)
		for (const title of all(page(name), /^\.Sx (.*?)(?: [,.;:])?$/gm))
			section(name, title);
	assertSame(
		PAGES,
		all(page("README.md"), /^\| (toyon\S*)\) \|/gm).map((name) =>
			name.replace("(", "."),
		),
	);
});
