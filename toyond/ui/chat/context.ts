// What every row of a chat may need.

import type { ReadonlySignal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Log } from "./log";

// It never changes, so that news of the worktree draws no row again.
export interface ChatScope {
	id: string;
	path: string;
	project: string;
	log: Log;
	archived: ReadonlySignal<boolean>;
	inTurn: ReadonlySignal<boolean>;
}

export const Scope = createContext<ChatScope | null>(null);

export const useChat = (): ChatScope => useContext(Scope) as ChatScope;
