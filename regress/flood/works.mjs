// The kinds of work that scale.mjs measures.  Those that are `bounded` are near a
// stated limit at ten times their usual size.  In a route, ~ is the worktree.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { succeeded, until } from "../lib/machine.mjs";
import { act } from "./support.mjs";

const range = (count) => Array.from({ length: count }, (_, n) => n);

function write(file, text) {
	fs.mkdirSync(path.dirname(file), { recursive: true });
	fs.writeFileSync(file, text);
}

// The agent does that, and the user reads it and searches it.
const agentDoes =
	(name) =>
	async ({ m, w, api }, count) => {
		assert.equal((await act(m, w.id, `${name} ${count}`)).reason, "end_turn");
		await m.ok("chat", w.id);
		await api("GET", "/search?query=absent");
	};

async function reviewAndLand({ m, w, api }) {
	await api("GET", "~/changes");
	await api("GET", "~/hunks?index=0");
	await api("GET", "~/files?query=7");
	await api("GET", "~/grep?query=absent");
	await m.ok("diff", w.id);
	await act(m, w.id, "hello");
	await api("GET", "~/land");
	await api("POST", "~/land", { message: "Land" });
	await api("POST", "~/archive");
}

const filesIn = (folder) => (user, count) => {
	for (const n of range(count))
		write(`${user.w.path}/${folder(n)}/file${n}`, `${n}\n`);
	return reviewAndLand(user);
};

export const WORKS = {
	message: {
		usual: 400_000,
		bounded: true,
		async work({ m, w, api }, size) {
			for (const _ of range(5))
				await api("POST", "~/messages", { text: "words\n".repeat(size / 6) });
			await m.ok("wait", w.id);
			await m.ok("chat", w.id);
		},
	},
	turns: {
		usual: 15,
		async work({ m, w, api }, count) {
			for (const n of range(count)) {
				write(`${w.path}/file`, `${n}\n`);
				await api("POST", "~/messages", { text: "pieces 100" });
				await api("GET", "~/wait");
			}
			await api("GET", "~/checkpoints");
			await m.ok("chat", w.id);
		},
	},
	pieces: { usual: 30_000, work: agentDoes("pieces") },
	calls: { usual: 5000, work: agentDoes("calls") },
	unfinished: { usual: 5000, work: agentDoes("unfinished") },
	requests: { usual: 5000, work: agentDoes("requests") },
	output: { usual: 2_000_000, bounded: true, work: agentDoes("result") },
	deltas: { usual: 20_000, work: agentDoes("deltas") },
	search: {
		usual: 30_000,
		async work({ w, api }, count) {
			const row = (n) => `{"seq":${n + 1},"type":"agent","text":"naïve a"}\n`;

			fs.appendFileSync(w.transcript, range(count).map(row).join(""));
			for (const query of ["absent", "aaaaaaab", "naïve aé"])
				await api("GET", `/search?query=${encodeURIComponent(query)}`);
		},
	},
	worktrees: {
		usual: 20,
		async work({ m, repo, api }, count) {
			for (const _ of range(count)) {
				const { id } = await api("POST", "/worktrees", {
					project: repo,
					agent: "rogue",
					title: "The same",
				});

				await api("POST", `/worktrees/${id}/sleep`);
			}
			await m.ok("allow", "--project", repo, "host", "example.test");
			await m.ok("ls");
		},
	},
	cards: {
		usual: 6,
		bounded: true,
		async work({ w, m, api }, count) {
			await m.ok("mode", w.id, "ask");
			await m.ok("send", w.id, `asks ${count}`);
			await until(async () => (await api("GET", "/cards")).length === count);
			for (const { id } of await api("GET", "/cards"))
				await api("POST", `/cards/${id}/answer`, { option: "allow" });
		},
	},
	rules: {
		usual: 25,
		bounded: true,
		async work({ m, w, api }, count) {
			for (const n of range(count)) {
				const read = await m.write(`notes/${n}`, "");

				for (const [kind, value] of Object.entries({
					read,
					host: `h${n}.test`,
				}))
					await api("POST", "/rules", { kind, value, worktree: w.id });
			}
			await api("GET", "~/walls");
			succeeded(await m.sh(w.id, "true"), "true");
		},
	},
	files: { usual: 2000, work: filesIn((n) => `src/${n % 50}`) },
	callouts: {
		usual: 1000,
		work: filesIn((n) => `packages/${n}/.claude/skills`),
	},
	rewind: {
		usual: 1000,
		async work({ m, w, api }, count) {
			await act(m, w.id, "hello");
			for (const n of range(count)) write(`${w.path}/${n % 50}/${n}`, `${n}\n`);
			await api("POST", "~/rewind", { to: "1" });
			await api("POST", "~/rewind", { to: "undo" });
			await api("POST", "~/archive");
			await api("POST", "~/restore");
		},
	},
	lines: {
		usual: 50_000,
		work(user, count) {
			write(`${user.w.path}/file`, range(count).join("\n"));
			return reviewAndLand(user);
		},
	},
	comments: {
		usual: 10,
		bounded: true,
		async work({ api }, count) {
			for (const n of range(count))
				await api("POST", "~/comments", {
					path: "README.md",
					line: n + 1,
					text: "A remark. ".repeat(30),
				});
			await api("POST", "~/comments/send");
			await api("GET", "~/wait");
		},
	},
	settings: {
		usual: 25,
		bounded: true,
		async work({ m, repo }, count) {
			const all = range(count);
			const env = Object.fromEntries(all.map((n) => [`V${n}`, `$HOME/${n}`]));
			const allow = { hosts: all.map((n) => `h${n}.test`) };
			const resolved = (n) => `"resolved": "https://h${n % 9}.test/p${n}.tgz"`;

			write(`${repo}/toyon.json`, JSON.stringify({ env, allow }));
			write(`${repo}/.env`, all.map((n) => `E${n}=${n}\n`).join(""));
			write(
				`${repo}/package-lock.json`,
				range(count * 400)
					.map(resolved)
					.join("\n"),
			);
			const { id } = await m.worktree(repo, "--agent", "rogue");

			succeeded(await m.sh(id, "true"), "true");
		},
	},
};
