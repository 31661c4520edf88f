// A user's home as one text that can be reviewed, and back.
//
// An entry is a line "KIND MODE PATH", and then its lines, each after "|".
// A file is split at its newlines, a git object is not compressed, and a tree
// is spelt out.  The home's own path is written as HOME.

import fs from "node:fs";
import path from "node:path";
import { deflateSync, inflateSync } from "node:zlib";

const HOME = "/home/someone";
const OBJECT = /\/objects\/[0-9a-f]{2}\/[0-9a-f]{38}$/;
const HASH_BYTES = 20;

function isText(bytes) {
	return !bytes.includes(0) && Buffer.from(`${bytes}`).equals(bytes);
}

function spellTree(bytes) {
	const lines = [];

	for (let at = 0; at < bytes.length; ) {
		const end = bytes.indexOf(0, at);
		const next = end + 1 + HASH_BYTES;

		lines.push(
			`${bytes.toString("hex", end + 1, next)} ${bytes.subarray(at, end)}`,
		);
		at = next;
	}
	return lines.join("\n");
}

function packTree(text) {
	return Buffer.concat(
		(text.match(/.+/g) ?? []).flatMap((line) => [
			Buffer.from(`${line.slice(2 * HASH_BYTES + 1)}\0`),
			Buffer.from(line.slice(0, 2 * HASH_BYTES), "hex"),
		]),
	);
}

// Its kind and its text.
function describe(file, stat, home) {
	if (stat.isDirectory()) return ["folder"];
	if (stat.isSymbolicLink())
		return ["link", fs.readlinkSync(file).replaceAll(home, HOME)];

	const bytes = fs.readFileSync(file);
	if (OBJECT.test(file)) {
		const object = inflateSync(bytes);
		const type = `${object.subarray(0, object.indexOf(" "))}`;
		const body = object.subarray(object.indexOf(0) + 1);

		return [type, type === "tree" ? spellTree(body) : `${body}`];
	}
	if (isText(bytes)) return ["file", `${bytes}`.replaceAll(home, HOME)];
	return ["base64", bytes.toString("base64").replace(/.{76}/g, "$&\n")];
}

// wanted is given each path, from the home on.
export function freeze(home, wanted, folder = "") {
	return fs
		.readdirSync(path.join(home, folder))
		.map((name) => path.join(folder, name))
		.filter(wanted)
		.sort()
		.map((name) => {
			const stat = fs.lstatSync(path.join(home, name));
			const [kind, text] = describe(path.join(home, name), stat, home);
			const head = `${kind} ${(stat.mode & 0o777).toString(8)} ${name}\n`;

			if (kind === "folder") return head + freeze(home, wanted, name);
			return `${head}|${text.replaceAll("\n", "\n|")}\n`;
		})
		.join("");
}

function bytesOf(kind, text, home) {
	if (kind === "file") return text.replaceAll(HOME, home);
	if (kind === "base64") return Buffer.from(text, "base64");

	const body = kind === "tree" ? packTree(text) : Buffer.from(text);
	return deflateSync(
		Buffer.concat([Buffer.from(`${kind} ${body.length}\0`), body]),
	);
}

export function thaw(frozen, home) {
	const entries = frozen.matchAll(/^(\w+) (\d+) (.*)\n((?:\|[^\n]*\n)*)/gm);
	const modes = [];

	for (const [, kind, mode, name, lines] of entries) {
		const file = path.join(home, name);
		const text = lines.slice(1, -1).replaceAll("\n|", "\n");

		if (kind === "link") fs.symlinkSync(text.replaceAll(HOME, home), file);
		else if (kind === "folder") fs.mkdirSync(file, { recursive: true });
		else fs.writeFileSync(file, bytesOf(kind, text, home));
		if (kind !== "link") modes.push([file, Number.parseInt(mode, 8)]);
	}
	for (const [file, mode] of modes) fs.chmodSync(file, mode);
}

// What Toyon says of all that it stores.  A later version may say more.
export async function answers(m) {
	const get = async (route) => (await m.api("GET", route)).body;
	const worktrees = await m.json("ls", "--all");
	const all = {
		projects: (await get("/projects")).sort((a, b) =>
			a.name.localeCompare(b.name),
		),
		cards: await get("/cards"),
		remote: await get("/remote"),
		latest: (await get("/update")).latest,
		signedIn: (await get("/agents")).find((a) => a.id === "codex").signedIn,
		worktrees: {},
	};

	for (const { preview, remotePreview, ...w } of worktrees) {
		const route = `/worktrees/${w.id}`;

		all.worktrees[w.title] = {
			...w,
			comments: await get(`${route}/comments`),
			events: (await m.events(w.id)).map(({ type }) => type).join(" "),
			...(w.state !== "archived" && {
				checkpoints: await get(`${route}/checkpoints`),
				rules: (await get(`${route}/walls`)).rules,
			}),
		};
	}
	return all;
}
