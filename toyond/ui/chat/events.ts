// A transcript's events.  See TRANSCRIPTS in toyon-api(7).

import type { Card, Mode } from "../core/types";

type Of<Type, Fields> = { seq: number; time: string; type: Type } & Fields;

export interface Attached {
	name: string;
	path: string;
	type: string;
	size: number;
}

export interface Call {
	id: string;
	title: string;
	kind: string;
	status: string;
	command?: string;
	output?: string;
	diffs?: { path: string; old: string | null; new: string }[];
}

interface Counts {
	message: number;
	queued: number;
}

export type Message = Of<
	"user",
	{ text: string; attachments?: Attached[]; from?: string }
>;
export type Context = Of<"context", { text: string }>;
export type Start = Of<"turn_start" | "steered", Counts>;
export type End = Of<"turn_end", Counts & { turn: number; reason: string }>;
export type Piece = Of<"agent" | "thought", { text: string }>;
export type Tool = Of<"tool", Call>;
export type Todo = Of<"todo", { items: { text: string; status: string }[] }>;
export type Asked = Of<
	"card",
	{ card: string; kind: Card["kind"]; text: string }
>;
export type Answered = Of<
	"answer",
	{ card: string; option: string | null; text?: string }
>;
export type Checked = Of<
	"check",
	{ state: string; command: string; code: number; output: string }
>;
export type Refused = Of<
	"refusal",
	{ what: "write" | "command" | "network"; target: string; reason: string }
>;
export type Usage = Of<
	"usage",
	{ used?: number; size?: number; cost?: number; currency?: string }
>;
export type Remark =
	Of<"note" | "error", { text: string }> | Of<"mode", { mode: Mode }>;

export type ChatEvent =
	| Message
	| Context
	| Start
	| End
	| Piece
	| Tool
	| Todo
	| Asked
	| Answered
	| Checked
	| Refused
	| Usage
	| Remark;
