// JSON Lines, from bytes that arrive in any pieces.

const NEWLINE = 10;

export class Lines<T> {
	#decoder = new TextDecoder();
	#partial = "";
	#partialBytes = 0;

	// offset is where the last whole line ended.
	constructor(
		public offset = 0,
		private parse: (line: string) => T = JSON.parse,
	) {}

	// The lines that these bytes complete.
	take(bytes: Uint8Array): T[] {
		const end = bytes.lastIndexOf(NEWLINE) + 1;
		const text = this.#partial + this.#decoder.decode(bytes, { stream: true });

		if (end === 0) {
			this.#partial = text;
			this.#partialBytes += bytes.length;
			return [];
		}

		const lines = text.split("\n");
		this.#partial = lines.pop() ?? "";
		this.offset += this.#partialBytes + end;
		this.#partialBytes = bytes.length - end;
		return lines.map((line) => this.parse(line));
	}
}
