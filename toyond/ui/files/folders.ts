// Paths as the rows of a tree.

export interface Entry {
	name: string;
	path: string;
	index: number; // among the paths, of a file
	inside?: Map<string, Entry>; // a folder's
}

export interface Row extends Entry {
	depth: number;
	open?: boolean; // a folder's
}

// A folder's name keeps its slash, as a file may have had the same one.
function enter(folder: Entry, name: string, index: number): Entry {
	const entry = folder.inside?.get(name) ?? {
		name,
		path: folder.path + name,
		index,
		inside: name.endsWith("/") ? new Map() : undefined,
	};

	folder.inside?.set(name, entry);
	return entry;
}

export function nest(paths: string[]): Entry {
	const root: Entry = { name: "", path: "", index: -1, inside: new Map() };
	let folder = root;

	paths.forEach((path, index) => {
		const place = path.slice(0, path.lastIndexOf("/") + 1);

		// Most paths are in the same folder as the one before.
		if (place !== folder.path) {
			folder = root;
			for (const name of place.match(/[^/]*\//g) ?? [])
				folder = enter(folder, name, index);
		}
		if (place !== path) enter(folder, path.slice(place.length), index);
	});
	return root;
}

// A folder that holds only one other shares a row with it.
function joined(entry: Entry): Entry {
	const [only] = entry.inside?.size === 1 ? entry.inside.values() : [];

	return only?.inside
		? joined({ ...only, name: entry.name + only.name })
		: entry;
}

const order = new Intl.Collator("en", { numeric: true }).compare;

function foldersFirst(a: Entry, b: Entry): number {
	return Number(!a.inside) - Number(!b.inside) || order(a.name, b.name);
}

export function rowsOf(
	root: Entry,
	isOpen: (path: string) => boolean,
	sorted: boolean,
): Row[] {
	const rows: Row[] = [];

	function add(folder: Entry, depth: number): void {
		const entries = [...(folder.inside?.values() ?? [])].map(joined);

		for (const entry of sorted ? entries.sort(foldersFirst) : entries) {
			const open = entry.inside && isOpen(entry.path);

			rows.push({ ...entry, depth, open });
			if (open) add(entry, depth + 1);
		}
	}

	add(root, 0);
	return rows;
}
