// Scripts for engine.c.  In them a bar stands for a tab.

const lines = (...all) => `${all.flat().join("\n").replaceAll("|", "\t")}\n`;
const user = (method, path, body) =>
	`user ${method} ${path} ${body ? JSON.stringify(body) : ""}`;
const one = (method, rest, body) => user(method, `/worktrees/one${rest}`, body);
const card = (kind, options = "u0") =>
	`chat CARD_RAISE 0|st|s${kind}|sMay I?|${options}|s{"tool":"t"}`;
const answer = (option) =>
	user("POST", "/cards/$CARD/answer", { option, text: "Yes." });
const handoff = (to) =>
	`chat TOOL_HANDOFF 5|sA plan|u1|sTitle|sText|s${to}|s|s${to === "worktree" ? "two" : ""}`;
const started = [
	"chat CHAT_STATE 0|u1|s",
	"chat AGENT_WANTED 0",
	[0, 1, 2].map((n) => `run STREAM 0|u${n}|f`),
].flat();
const opened = [
	one("POST", "/terminals", { rows: 1, columns: 2 }),
	"worker DONE ?|u6|s1|s1|s2|s0|s-1|s0",
];

export const engine = [
	lines(
		started,
		"chat CHAT_SESSION 0|ssession",
		"chat CHAT_GREW 0|U10",
		"chat CHAT_TOUCHED 0",
		"chat CHECKPOINT_WANTED 1",
		'chat CHAT_OFFER 0|smodel|s{"values":[]}',
		"chat CHAT_FILE_WANTED 0|sa.png",
		"run EXIT 0|u1",
		"chat CHAT_STATE 0|u0|sIt failed.",
		"wait",
	),
	lines(started, "mcp {}", "chat DONE ?|u2|s200|s{}", "run FAILED 0|sno"),
	lines(handoff("new"), answer("approve"), one("DELETE", "", { force: true })),
	lines(started, "chat AGENT_UNWANTED 0", "chat dies", "run dies"),
	lines(card("permission"), "chat CARD_WITHDRAW 0|st|sgone", card("plan")),
	lines(card("question", "u2|sx|sreply"), answer("reply"), "chat DONE ?|u0"),
	lines(started, card("plan"), answer("auto"), "chat DONE ?|u0"),
	lines("chat TOOL_WORKTREES 4", handoff("here"), handoff("new")),
	lines(handoff("worktree"), answer("approve"), "other DONE ?|u1|s1"),
	lines('chat CHAT_SIGN_IN 0|s{"text":"Go."}', user("GET", "/cards")),
	lines(
		"front REQUEST 1|u1|s|sPOST|s/session|u2|sticket|sx|s",
		"front REQUEST 2|u1|swrong|sGET|s/worktrees|u0|s",
		`front MCP_REQUEST 3|s${"h".repeat(32)}|sone|sPOST|s|s{}`,
		"front ABANDON 3",
		"front PORT_80 0|u0",
		"egress NET_REFUSED 0|sone|sa.test|u443|snot allowed",
	),
	lines(
		`previews PREVIEW_ASK 1|sweb-${"o".repeat(20)}|s|u1|u0`,
		"worker DONE ?|u1|s0",
		"wait",
		"worker DONE ?|u1|s3000|f",
		"wait",
		"previews ABANDON 1",
	),
	lines(started.slice(0, 2), "run STREAM 0|u0|F"),
	lines(
		`previews PREVIEW_ASK 1|sweb-${"o".repeat(20)}|s|u0|u0`,
		"wait",
		"worker DONE ?|u1|s3000|F",
	),
	lines(opened, one("GET", "/terminals/1/output"), "worker DONE ?|u1|s-1|F"),
	lines(opened, one("STREAM", "/terminals/1/attach"), "worker DONE ?|u0|d"),
	lines(
		user("STREAM", "/events"),
		one("STREAM", "/chat", { offset: 0 }),
		one("POST", "/messages", { text: "Go.", steer: true }),
		"chat CHAT_GREW 0|U10",
		"chat DONE ?|u1|s1",
		one("GET", "/chat", { tail: 5, before: 9 }),
		one("POST", "/mode", { mode: "plan" }),
		one("POST", "/model", { model: "a", effort: "b" }),
		one("POST", "/cancel"),
		one("DELETE", "", { force: true }),
	),
	lines(
		opened,
		one("GET", "/terminals"),
		"worker DONE ?|u6|s1|s1|s2|s0|s-1|s0",
		one("GET", "/terminals/1/output", { offset: 0 }),
		"worker DONE ?|u2|s0|s5|f",
		one("GET", "/servers"),
		"worker DONE ?|u2|sweb|s3000",
		"worker dies",
	),
	lines(
		user("POST", "/rules", { kind: "host", value: "a.test", worktree: "one" }),
		one("GET", "/walls"),
		one("POST", "/comments", { path: "a", line: 1, text: "b" }),
		one("POST", "/comments/send"),
		user("POST", "/attachments", { name: "a.png" }),
		user("PUT", "/remote", { name: "box.test", ports: true }),
		one("POST", "/open"),
		user("POST", "/agents/claude/key", { key: "k", gateway: "https://a.test" }),
		user("POST", "/tickets"),
	),
];
