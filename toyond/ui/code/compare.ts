// What two sequences have in common.

const CELLS_MAX = 250_000;

// Each pair is an index in `a` and one in `b`; null where that side lacks the item.
export type Pair = [number | null, number | null];

// lengths[i * (b.length + 1) + j] items are common to a from i and b from j.
function commonLengths(a: string[], b: string[]): Uint16Array {
	const width = b.length + 1;
	const lengths = new Uint16Array((a.length + 1) * width);

	for (let i = a.length - 1; i >= 0; i--)
		for (let j = b.length - 1, at = i * width + j; j >= 0; j--, at--)
			lengths[at] =
				a[i] === b[j]
					? (lengths[at + width + 1] ?? 0) + 1
					: Math.max(lengths[at + width] ?? 0, lengths[at + 1] ?? 0);
	return lengths;
}

// Where the middles are too long to compare, one replaces the other whole.
export function compare(a: string[], b: string[]): Pair[] {
	const shorter = Math.min(a.length, b.length);
	let head = 0;
	let tail = 0;

	while (head < shorter && a[head] === b[head]) head++;
	while (head + tail < shorter && a.at(-1 - tail) === b.at(-1 - tail)) tail++;

	const [endA, endB] = [a.length - tail, b.length - tail];
	const width = endB - head + 1;
	const lengths =
		(endA - head) * width < CELLS_MAX
			? commonLengths(a.slice(head, endA), b.slice(head, endB))
			: [];
	const from = (i: number, j: number): number =>
		lengths[(i - head) * width + j - head] ?? 0;
	const pairs: Pair[] = [];

	for (let i = 0, j = 0; i < a.length || j < b.length; ) {
		const inBoth = i < endA && j < endB;

		if ((i >= endA && j >= endB) || (inBoth && a[i] === b[j]))
			pairs.push([i++, j++]);
		else if (j >= endB || (inBoth && from(i + 1, j) >= from(i, j + 1)))
			pairs.push([i++, null]);
		else pairs.push([null, j++]);
	}
	return pairs;
}
