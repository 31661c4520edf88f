// The message that the user has not sent yet.

import { type Signal, signal } from "@preact/signals";
import { remembered } from "./remember";

// Something that another pane put in the message, such as a picked element.
export interface Quote {
	label: string;
	text: string;
}

export interface Attachment {
	id: string;
	name: string;
	size: number;
}

export interface Draft {
	text: string;
	quotes: Quote[];
	attachments: Attachment[];
}

export const NO_DRAFT: Draft = { text: "", quotes: [], attachments: [] };

// Changes when the message box should take the focus.
export const focusWanted = signal(0);

// Of a worktree, or of a project's next one.
export function draftOf(id: string): Signal<Draft> {
	return remembered(`draft ${id}`, NO_DRAFT);
}

// The user sees it in the message box, and sends it or not.
export function addQuote(id: string, quote: Quote): void {
	const draft = draftOf(id);

	draft.value = { ...draft.value, quotes: [...draft.value.quotes, quote] };
	focusWanted.value++;
}
