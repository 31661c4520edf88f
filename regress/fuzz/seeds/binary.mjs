// Inputs for messages.c and network.c.

const bytes = (...parts) => Buffer.concat(parts.map((p) => Buffer.from(p)));
const u32 = (n) => Buffer.from(new Uint32Array([n]).buffer);

function field(value) {
	if (typeof value === "number") return u32(value);
	if (Array.isArray(value))
		return bytes(...[value.length, ...value].map(field));
	return bytes(u32(value.length), value, [0]);
}

function message(id, ...fields) {
	const body = bytes(...fields.map(field));

	return bytes(u32(1), u32(id), u32(body.length), body);
}

export const messages = [
	message(
		0,
		...["one", "app", "/a", "/a/.git", "one", "main", ["/b"], ["/c"], ["/d"]],
		...[[], "claude", [], [], [], 0, 1, ["A=b"], ["a.test"]],
	),
	message(
		1,
		"",
		...Array(10)
			.fill(["file", 1, ["a"]])
			.flat(),
	),
	message(2, 2, "box.test", "web-s1", ...Array(7).fill("")),
];

const question = (name, type) =>
	bytes(
		[1, 2, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0],
		...name.split(".").map((label) => bytes([label.length], label)),
		[0, 0, type, 0, 1],
	);

export const dns = [
	bytes(question("a.test", 1), "~~", question("X.b.test", 1)),
	bytes(question("localhost", 28), "~~", question("a.localhost", 1)),
];

export const packet = [
	bytes([0x45], Buffer.alloc(8), [6], Buffer.alloc(10), [0, 1, 1, 187]),
	bytes([0x60], Buffer.alloc(5), [6], Buffer.alloc(33), [0, 1, 1, 187]),
];
