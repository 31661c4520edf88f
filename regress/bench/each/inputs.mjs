// The repositories and the files that the cases start from, the same each time.
// They are kept in the folder INPUTS, if that is set.

import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import os from "node:os";
import { pipeline } from "node:stream/promises";
import { finished, run, succeeded } from "../../lib/machine.mjs";

export const inputs = process.env.INPUTS || `${os.tmpdir()}/inputs`;

const WORDS =
	"cart order price user token query index value parse total item route"
		.split(" ")
		.flatMap((word) => [word, `${word}s`, `${word}Of`]);
const SERVER = `node -e "http.createServer((q, r) => r.end('Hello')).listen(process.env.PORT)"`;
const FIXED = {
	".gitignore": "node_modules\n*.log\n",
	"README.md": "# A shop\n",
	"toyon.json": JSON.stringify({
		setup: ["true"],
		run: { web: SERVER },
		check: "true",
	}),
};

function dice(seed) {
	let state = seed + 1;

	return (sides) => {
		state = (Math.imul(state, 1103515245) + 12345) >>> 0;
		return (state >>> 8) % sides;
	};
}

// Lines of about 50 bytes, which compress about as well as code does.
export function code(seed, lines) {
	const roll = dice(seed);
	const word = () => WORDS[roll(WORDS.length)];
	const line = () =>
		`const ${word()}${roll(999)} = ${word()}.${word()}(${word()}, ${roll(99999)}) + ${roll(99)};\n`;

	return Array.from({ length: lines }, line).join("");
}

// Ten files to a folder, and a level of folders for each digit in base 6.
export function pathOf(n) {
	const digits = [...Math.floor(n / 10).toString(6)];
	const folders = digits.map((digit, depth) => WORDS[3 * digit + (depth % 3)]);

	return `src/${folders.join("/")}/${WORDS[n % WORDS.length]}${n}.js`;
}

// For git fast-import.  Each later commit changes five files.
function* history(files, commits) {
	const roll = dice(files);
	const data = (text) => `data ${text.length}\n${text}\n`;
	const put = (path, text) => `M 644 inline ${path}\n${data(text)}`;
	const source = (n) => code(n, 5 + (n % 30));

	for (let c = 1; c <= commits; c++) {
		yield `commit refs/heads/main\nmark :${c}\n`;
		yield `committer A <a@example.test> ${1.6e9 + c * 3600} +0000\n`;
		yield data(`Change ${c}`);
		for (let n = 0; c === 1 && n < files; n++) yield put(pathOf(n), source(n));
		for (const file of c === 1 ? Object.entries(FIXED) : []) yield put(...file);
		for (const n of Array.from({ length: 5 }, () => roll(files)))
			yield put(pathOf(n), source(n) + code(c, 2));
		if (c % 20 === 0) yield `reset refs/tags/v${c}\nfrom :${c}\n`;
		if (c % 25 === 0) yield `reset refs/heads/topic${c}\nfrom :${c}\n`;
	}
}

async function kept(name, make) {
	const path = `${inputs}/${name}`;

	if (!existsSync(path)) {
		await fs.rm(`${path}.part`, { recursive: true, force: true });
		await fs.mkdir(`${path}.part`, { recursive: true });
		await make(`${path}.part`);
		await fs.rename(`${path}.part`, path);
	}
	return path;
}

export const repository = (files, commits) =>
	kept(`${files}-${commits}.git`, async (dir) => {
		succeeded(await run(["git", "init", "--bare", "-b", "main", dir]), "init");

		const child = spawn("git", ["-C", dir, "fast-import", "--quiet"]);
		const stdin = child.stdin;

		await pipeline(history(files, commits), stdin, { end: false });
		succeeded(await finished(child), "git fast-import");
	});

// A folder for a turn to copy, with a file for each of these counts of lines.
export const leavings = (name, lengths) =>
	kept(name, async (dir) => {
		for (const [n, lines] of lengths.entries()) {
			const file = `${dir}/out/${pathOf(n)}`;

			await fs.mkdir(file.replace(/[^/]*$/, ""), { recursive: true });
			await fs.writeFile(file, code(-2 - n, lines));
		}
	});
