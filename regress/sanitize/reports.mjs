// Gathering the sanitizers' reports, and making them readable.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import { build, libexec, sanitized } from "../lib/paths.mjs";

// The command, made to fail if a sanitizer reports in any process under it.
export const collected = (command) =>
	sanitized ? [`${build}/regress/sanitize/collect`, ...command] : command;

function source(frame, file, offset) {
	// A sandbox has Toyon's programs in a place of its own.
	const found = [file, `${libexec}/${path.basename(file)}`].find(existsSync);

	if (found === undefined) return frame;
	return execFileSync("addr2line", ["-fpse", found, offset], {
		encoding: "utf8",
	}).trim();
}

// Puts functions and lines in place of the addresses in reports.
export const withSources = (output) =>
	sanitized ? output.replace(/\((\/\S+)\+(0x[0-9a-f]+)\)/g, source) : output;
