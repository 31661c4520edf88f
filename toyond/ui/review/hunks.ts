// One changed file's hunks, a page at a time.

import { useEffect, useState } from "preact/hooks";
import type { Hunk } from "../code/paint";
import { api, explain } from "../core/api";
import type { Answer } from "../core/query";
import { epoch } from "../core/store";
import type { ChangedFile } from "./listing";

export const PAGE = 2000;
const KEPT_MAX = 100;

// Each runs git, and the browser's few connections must serve the chat too.
const AT_ONCE = 3;

interface Page {
	total: number;
	hunks: Hunk[];
}

export interface Hunks extends Page {
	blob: string | null;
	pages: number;
}

const kept = new Map<string, Page>();
const waiting: (() => void)[] = [];
let asking = 0;

// Null if its reader has scrolled on by the time its turn comes.
async function inTurn(
	wanted: () => boolean,
	ask: () => Promise<Page>,
): Promise<Page | null> {
	if (asking < AT_ONCE) asking++;
	else await new Promise<void>((go) => waiting.push(go));
	try {
		return wanted() ? await ask() : null;
	} finally {
		if (waiting.length === 0) asking--;
		waiting.shift()?.();
	}
}

function keyOf(file: ChangedFile, page: number): string {
	return `${file.oldBlob} ${file.blob} ${page}`;
}

function keep(key: string, page: Page): void {
	const [oldest = ""] = kept.keys();

	if (kept.size >= KEPT_MAX) kept.delete(oldest);
	kept.set(key, page);
}

// While a changed file is read again, its last hunks stay.
export function useHunks(
	id: string,
	range: string,
	file: ChangedFile,
	pages: number,
): Answer<Hunks> {
	const [tries, setTries] = useState(0);
	const [got, setGot] = useState<{ data?: Hunks; error?: string }>(() => {
		const page = kept.get(keyOf(file, 0));

		return { data: page && { ...page, blob: file.blob, pages: 1 } };
	});

	async function read(wanted: () => boolean): Promise<void> {
		const data: Hunks = { total: 1, hunks: [], blob: file.blob, pages };

		for (let n = 0; n < pages && n * PAGE < data.total; n++) {
			const query = { range, index: file.index, offset: n * PAGE, limit: PAGE };
			const page =
				kept.get(keyOf(file, n)) ??
				(await inTurn(wanted, () => api.get(`/worktrees/${id}/hunks`, query)));

			if (page === null) return;
			keep(keyOf(file, n), page);
			data.total = page.total;
			data.hunks.push(...page.hunks);
		}
		if (wanted()) setGot({ data });
	}

	useEffect(() => {
		let wanted = true;

		read(() => wanted).catch(
			(error) => wanted && setGot({ error: explain(error) }),
		);
		return () => {
			wanted = false;
		};
	}, [keyOf(file, pages), tries, epoch.value]);

	return { ...got, retry: () => setTries(tries + 1) };
}
