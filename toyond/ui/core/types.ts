// What the API gives that more than one pane uses.  See toyon-api(7).

export type Mode = "auto" | "ask" | "plan";

export type State =
	"preparing" | "idle" | "working" | "waiting" | "failed" | "archived";

export interface Project {
	id: string;
	name: string;
	path: string;
	base: string;
}

export interface Changes {
	commit: string;
	files: number;
	added: number;
	removed: number;
}

export interface Check {
	state: "running" | "passed" | "failed";
	command?: string;
	code?: number;
	commit?: string;
	landing?: boolean; // whether it was a landing's
	time?: number;
}

export interface PullRequest {
	url: string;
	number: number;
	state: string;
	draft: boolean;
	review: string | null;
	checks: { name: string; state: string; url: string | null }[];
}

export interface Worktree {
	id: string;
	title: string;
	project: string; // its path
	branch: string;
	base: string;
	path: string;
	agent: string;
	model: string | null;
	effort: string | null;
	mode: Mode;
	state: State;
	error: string | null;
	setupFailed: boolean;
	setupGuarded: boolean;
	preview: string | null;
	remotePreview: string | null;
	plan: string | null;
	created: number;
	updated: number;
	group: string | null;
	changes: Changes | null;
	conflict: boolean; // a merge has stopped half done
	comments: number;
	check: Check | null;
	landing: string | null; // what it is doing, while it lands
	pr: PullRequest | null;
}

export interface Card {
	id: string;
	project: string; // its path
	worktree: string | null;
	kind: "permission" | "plan" | "question" | "handoff" | "settings" | "signin";
	text: string;
	options: string[];
	detail: Record<string, unknown>;
	created: number;
}

export interface Agent {
	id: string;
	name: string;
	installed: boolean;
	signedIn: boolean;
}

export interface PolicySetting {
	key: string;
	value: unknown;
	file: string | null;
	problem?: string | null;
}
