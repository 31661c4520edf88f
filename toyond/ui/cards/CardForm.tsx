// One card: what it asks, and the ways to answer.

import type { Signal } from "@preact/signals";
import type { ComponentChildren, RefObject, VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { showSignIn } from "../agents/showSignIn";
import { api } from "../core/api";
import { MAC, useCommands } from "../core/commands";
import { focusWanted } from "../core/draft";
import { useAction } from "../core/query";
import { remembered } from "../core/remember";
import { phone } from "../core/screen";
import { forbiddenBy } from "../core/store";
import type { Card } from "../core/types";
import { Button } from "../kit/Button";
import { Dialog, showDialog } from "../kit/Dialog";
import { Icon } from "../kit/Icon";
import { Notice } from "../kit/Status";
import { showSettings } from "../shell/dialogs";
import { KINDS } from "./kinds";

// A click or a key meant for what was there before must not answer this.
const SETTLE_MS = 400;

// On a Mac, Control+Y pastes into the message.
const KEYS = { refuse: "alt+x", agree: MAC ? "alt+shift+y" : "alt+y" };

type Sight = "hidden" | "new" | "settled";

interface Answering {
	card: Card;
	element: RefObject<HTMLElement | null>;
	sight: Sight;
	ready: boolean;
	text: Signal<string>; // the remark that goes with the answer
	error?: string;
	answer(option: string, given?: string): void;
}

// The chat stays in the page behind other views, where nobody can read its card.
function useSight(element: RefObject<HTMLElement | null>): Sight {
	const [sight, setSight] = useState<Sight>("hidden");

	useEffect(() => {
		let timer: number | undefined;
		const observer = new IntersectionObserver((entries) => {
			const shown = entries.at(-1)?.isIntersecting;

			clearTimeout(timer);
			setSight(shown ? "new" : "hidden");
			if (shown) timer = setTimeout(setSight, SETTLE_MS, "settled");
		});

		observer.observe(element.current as HTMLElement);
		return () => {
			clearTimeout(timer);
			observer.disconnect();
		};
	}, []);
	return sight;
}

function useAnswering(card: Card): Answering {
	const { busy, error, run } = useAction("inline");
	const text = remembered(`remark ${card.id}`, "");
	const element = useRef<HTMLElement>(null);
	const sight = useSight(element);
	const ready = sight === "settled" && !busy;

	function answer(option: string, given = text.value.trim()): void {
		if (!ready || (option === "reply" && given === "")) return;

		const hadFocus = element.current?.contains(document.activeElement);
		run(async () => {
			await api.post(`/cards/${card.id}/answer`, {
				option,
				text: given || undefined,
			});
			text.value = "";
			if (hadFocus && !phone.value) focusWanted.value++;
		});
	}

	return { card, element, sight, ready, text, error, answer };
}

function Remark({
	answering,
	label,
}: {
	answering: Answering;
	label: string;
}): VNode {
	const { card, text, answer } = answering;
	const typed = card.kind === "plan" ? "revise" : "reply";

	return (
		<input
			class="field"
			aria-label={label}
			placeholder={label}
			value={text.value}
			onInput={({ currentTarget }) => {
				text.value = currentTarget.value;
			}}
			onKeyDown={({ key, isComposing }) => {
				if (key !== "Enter" || isComposing || !text.value.trim()) return;
				if (card.options.includes(typed)) answer(typed);
			}}
		/>
	);
}

function Answers(props: { answering: Answering; noAuto: boolean }): VNode {
	const { answering, noAuto } = props;
	const { card, sight, ready, text, answer } = answering;
	const { remark, buttons } = KINDS[card.kind];
	const offered = buttons.filter(
		([option]) =>
			card.options.includes(option) && !(option === "auto" && noAuto),
	);
	const [refusal, agreement] = [offered[0], offered.slice(1).at(-1)];

	const keysOf = (button: unknown): string | undefined =>
		button === refusal
			? KEYS.refuse
			: button === agreement
				? KEYS.agree
				: undefined;

	useCommands(
		(sight === "hidden" ? [] : offered).map((button) => ({
			group: "Card",
			title: button[1],
			keys: keysOf(button),
			once: true,
			run: () => answer(button[0]),
		})),
	);
	return (
		<div class="row answers">
			{remark && (card.kind !== "question" || agreement) && (
				<Remark answering={answering} label={remark} />
			)}
			<div class="row">
				{card.kind === "settings" && (
					<Button look="quiet" onClick={() => showSettings(card.project)}>
						Edit…
					</Button>
				)}
				{offered.map((button) => (
					<Button
						key={button[0]}
						look={
							button === agreement && card.kind !== "signin"
								? "primary"
								: "plain"
						}
						label={button[1]}
						keys={keysOf(button)}
						disabled={!ready || (button[0] === "reply" && !text.value.trim())}
						onClick={() => answer(button[0])}
					>
						{button[1]}
					</Button>
				))}
				{card.kind === "signin" && (
					<Button
						look="primary"
						onClick={() => showSignIn(String(card.detail.agent))}
					>
						Sign in
					</Button>
				)}
			</div>
		</div>
	);
}

export function CardForm(props: {
	card: Card;
	children: ComponentChildren;
}): VNode {
	const { card } = props;
	const { title, icon, Body } = KINDS[card.kind];
	const answering = useAnswering(card);
	const { element, ready, error, answer } = answering;
	const noAuto = card.kind === "plan" ? forbiddenBy("autoMode") : undefined;

	function enlarge(): void {
		showDialog(
			<Dialog title={title} look="wide">
				<div class="card-body">
					<Body card={card} answer={answer} />
				</div>
			</Dialog>,
		);
	}

	return (
		<section ref={element} class="card" aria-label={title}>
			<div class="row" role="status">
				<Icon name={icon} class="amber" />
				<h2 class="grow">{title}</h2>
				{props.children}
				{card.kind !== "question" && card.kind !== "signin" && (
					<Button icon="enlarge" label="Enlarge" onClick={enlarge} />
				)}
			</div>
			{/* biome-ignore lint/a11y/noNoninteractiveTabindex: keys scroll it */}
			<div class="scroll card-body" tabIndex={0}>
				<fieldset disabled={!ready}>
					<Body card={card} answer={answer} />
				</fieldset>
			</div>
			{noAuto && <p class="muted small">Auto is forbidden by {noAuto}.</p>}
			{error && <Notice tone="red">{error}</Notice>}
			<Answers answering={answering} noAuto={Boolean(noAuto)} />
		</section>
	);
}
