// Scripts for chat.c.

const json = JSON.stringify;
const lines = (...all) => `${all.flat(2).join("\n")}\n`;
const rpc = (message) => json({ jsonrpc: "2.0", ...message });
const reply = (body) => rpc({ id: 0, ...body }).replace('"id":0', '"id":$ID');
const result = (value) => reply({ result: value });
const call = (method, params, id) =>
	rpc({ id, method, params: { sessionId: "s", ...params } });
const update = (sessionUpdate, more) =>
	call("session/update", { update: { sessionUpdate, ...more } });
const text = (words) => ({ type: "text", text: words });
const send = (words, more) => `send ${json({ text: words, ...more })}`;
const ended = result({ stopReason: "end_turn" });

const configOptions = [
	{
		id: "model",
		category: "model",
		type: "select",
		currentValue: "a",
		options: [{ value: "a", name: "A" }, { options: [{ value: "b" }] }],
	},
];
const initialized = result({
	protocolVersion: 1,
	agentCapabilities: {
		loadSession: true,
		mcpCapabilities: { http: true },
		promptCapabilities: { image: true },
		sessionCapabilities: { resume: {} },
	},
	_meta: { steering: { supported: true } },
});
const opened = [initialized, result({ sessionId: "s", configOptions })];

// The modes are 0 for auto, 1 for ask and 2 for plan.
const begun = (mode) => [`mine ${mode}`, send("Go."), opened];

const ask = (toolCall) =>
	call(
		"session/request_permission",
		{
			toolCall: { toolCallId: "t", title: "Do", ...toolCall },
			options: [
				{ optionId: "y", kind: "allow_once" },
				{ optionId: "n", kind: "reject_once" },
			],
		},
		7,
	);
const run = (command) => ask({ kind: "execute", rawInput: { command } });
const edit = ask({
	kind: "edit",
	locations: [{ path: "a" }],
	content: [{ type: "diff", path: "a", oldText: "1\n2\n", newText: "1\n3" }],
});
const question = call(
	"elicitation/create",
	{
		mode: "form",
		message: "Which?",
		requestedSchema: {
			properties: {
				a: { type: "string", oneOf: [{ const: "x", title: "X" }] },
				b: { type: "array", items: { enum: ["x", "y"] } },
				c: { type: "boolean", description: "C" },
			},
		},
	},
	8,
);

export const acp = [
	lines(
		begun(0),
		update("agent_thought_chunk", { content: text("Hm.") }),
		update("agent_message_chunk", { content: text("Yes.") }),
		update("plan", { entries: [{ content: "a", status: "pending" }] }),
		update("usage_update", { used: 1, cost: { amount: 1, currency: "USD" } }),
		update("available_commands_update", {
			availableCommands: [
				{ name: "a", description: "b", input: { hint: "c" } },
			],
		}),
		update("config_option_update", { configOptions }),
		ended,
	),
	lines(
		begun(0),
		update("tool_call", { toolCallId: "t", rawInput: { command: ["ls"] } }),
		update("tool_call_update", {
			toolCallId: "t",
			status: "completed",
			content: [{ type: "content", content: text("a") }],
			rawOutput: { output: "a" },
			_meta: { terminal_output: { data: "a" } },
		}),
		run("git push"),
		result({ outcome: "injected" }),
		"cancel",
		"wait",
	),
	lines(begun(1), edit, "worker RESOLVED ?\ts/w/files/a\tu4", "answer allow"),
	lines(begun(1), run("ls"), "answer deny No.", result({}), ended, "exit f"),
	lines(begun(1), run("ls"), "exit a", "answer allow", opened, run("ls")),
	lines(begun(1), run("ls"), call("$/cancel_request", { requestId: 7 })),
	lines(begun(1), run("ls"), "mode 0", edit, "worker FAILED ?\tsno", "mute"),
	lines(begun(0), question, "answer reply x, y", "nocard", question, "cancel"),
	lines(
		begun(2),
		ask({ kind: "switch_mode", rawInput: { plan: "Do it." } }),
		ended,
		"answer revise More.",
		update("agent_message_chunk", { content: text("A plan.") }),
		ended,
	),
	lines(
		"claude 0 a old",
		send("/compact", { attachments: [{ name: "a.png", path: "/c/a.png" }] }),
		initialized,
		reply({ error: { code: -32002, message: "Gone", data: { details: "x" } } }),
		result({ configOptions }),
		result({ configOptions }),
		result({}),
		'note {"text":"Also."}',
		send("Stop.", { steer: true }),
		"err oh no",
		reply({ error: { code: -32000, message: "Authentication required" } }),
	),
	lines("codex 2", send("Go."), opened, result({}), result({}), run("ls")),
];

const post = (method, params) =>
	`mcp POST 2025-06-18 ${rpc({ id: 1, method, params })}`;
const piece = { title: "a", text: "b", to: "new", project: "p", worktree: "w" };

export const mcp = [
	lines(
		"mine 0",
		post("initialize", { protocolVersion: "2025-03-26" }),
		`mcp POST  ${rpc({ method: "notifications/initialized" })}`,
		post("tools/list"),
		post("ping"),
		"mcp GET",
	),
	lines("mine 0", post("tools/call", { name: "worktrees", arguments: {} })),
	lines(
		begun(2),
		post("tools/call", {
			name: "handoff",
			arguments: { plan: "p", pieces: [piece] },
		}),
		ended,
	),
];

const ROWS = [
	{ version: 1, type: "user", text: "a", attachments: [{ name: "a.png" }] },
	{ type: "context", text: "b", resumes: true, grant: "c" },
	{ type: "user", text: "d", from: "two", steer: true },
	{ type: "turn_start", turn: 1, message: 1, queued: 1, notes: 1 },
	{ type: "steered", message: 3, queued: 0, notes: 1 },
	{ type: "agent", text: "e\n\u001b[2J" },
	{ type: "tool", id: "t", title: "f", status: "failed", command: "g" },
	{ type: "refusal", what: "write", target: "/a b/c", reason: "h" },
	{ type: "card", card: "c", text: "i", options: ["allow", "deny"] },
	{ type: "answer", card: "c", option: "allow", text: "j" },
	{ type: "todo", items: [{ text: "k", status: "completed" }] },
	{ type: "usage", used: 1, size: 2, cost: 0.5, currency: "USD" },
	{ type: "check", state: "failed", command: "l", output: "m" },
	{ type: "turn_end", turn: 1, queued: 1, reason: "failed", error: "n" },
].map((row, i) => json({ version: row.version, seq: i + 1, ...row }));

const found = (rows) =>
	lines(
		"mine 0",
		rows.map((row) => `=${row}`),
		send("Go."),
		opened,
		ended,
	);

export const transcript = [
	found(ROWS.slice(0, 3)),
	found([...ROWS.slice(0, 5), '{"seq":6,"ty~']),
	found([...ROWS.slice(0, 4), ROWS.at(-1)]),
];
export const terminal = [lines(ROWS.slice(0, 7)), lines(ROWS.slice(7))];
