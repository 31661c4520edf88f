// What each kind of card is called, shows and offers.

import type { FunctionComponent } from "preact";
import { Markdown } from "../chat/Markdown";
import { agentName } from "../core/store";
import type { Card } from "../core/types";
import type { IconName } from "../kit/Icon";
import { Handoff } from "./Handoff";
import { Permission } from "./Permission";
import { Question } from "./Question";
import { Settings } from "./Settings";

export interface BodyProps {
	card: Card;
	answer(option: string, text?: string): void;
}

export interface Kind {
	title: string;
	icon: IconName;
	Body: FunctionComponent<BodyProps>;
	remark?: string; // what the field for text asks, if it has one
	// The buttons, by option.  The first refuses and the last agrees.
	buttons: [option: string, label: string][];
}

const NOTE = "A note for the agent, if you like";

export const KINDS: Record<Card["kind"], Kind> = {
	permission: {
		title: "May the agent do this?",
		icon: "lock",
		Body: Permission,
		remark: NOTE,
		buttons: [
			["deny", "Deny"],
			["allow", "Allow"],
		],
	},
	plan: {
		title: "The agent’s plan",
		icon: "plan",
		Body: ({ card }) => <Markdown text={card.text} exposed />,
		remark: "What to change, or a note for the work",
		buttons: [
			["revise", "Revise"],
			["ask", "Start in ask"],
			["auto", "Start in auto"],
		],
	},
	question: {
		title: "The agent asks",
		icon: "question",
		Body: Question,
		remark: "Your own answer",
		buttons: [
			["skip", "Skip"],
			["reply", "Reply"],
		],
	},
	handoff: {
		title: "Hand off this work?",
		icon: "forward",
		Body: Handoff,
		remark: NOTE,
		buttons: [
			["decline", "Decline"],
			["approve", "Approve"],
		],
	},
	settings: {
		title: "Approve the project’s settings?",
		icon: "settings",
		Body: Settings,
		buttons: [
			["decline", "Decline"],
			["approve", "Approve"],
		],
	},
	signin: {
		title: "Sign in to go on",
		icon: "lock",
		Body: ({ card }) => (
			<p>
				<bdi>{agentName(String(card.detail.agent))}</bdi> is not signed in.{" "}
				{card.detail.message
					? "Once it is, your message is sent again."
					: "Once it is, send your message again."}
			</p>
		),
		buttons: [
			["dismiss", "Dismiss"],
			["retry", "Try again"],
		],
	},
};
