// A chat's rows, of which only those near the screen are in the page.

import { type Signal, useSignal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { route } from "../core/route";
import { Button } from "../kit/Button";
import { Spinner } from "../kit/Icon";
import { Windowed } from "../kit/Windowed";
import { useChat } from "./context";
import type { Row } from "./fold";
import type { Block, Log } from "./log";
import { contentOf } from "./Rows";
import type { Keeper } from "./scroll";

const ROW_HEIGHT = 56;
const AHEAD = "800px 0px";

// An event that has no row of its own, as an answer, is close after one.
const NEARBY = 50;

function Marked(props: { keeper: Keeper; row: Row }): VNode {
	const element = useRef<HTMLSpanElement>(null);

	useEffect(() => {
		props.keeper.reveal(element.current?.parentElement as Element);
	}, [props.row]);
	return <span ref={element} hidden />;
}

function Rows(props: { block: Block; marked?: Row; keeper: Keeper }): VNode {
	const made = useRef<ComponentChildren[]>([]).current;

	return (
		<>
			{props.block.rows.value.map((row, i) => {
				const marked = row === props.marked;

				made[i] ??= contentOf(row);
				return (
					<div
						key={row.event.seq}
						class={`chat-row is-${row.event.type}`}
						aria-current={marked || undefined}
					>
						{made[i]}
						{marked && <Marked keeper={props.keeper} row={row} />}
					</div>
				);
			})}
		</>
	);
}

function Stretch(props: {
	block: Block;
	last: boolean;
	marked?: Row;
	keeper: Keeper;
}): VNode {
	const { block, last, marked, keeper } = props;

	return useMemo(
		() => (
			<Windowed
				estimate={block.rows.peek().length * ROW_HEIGHT}
				pinned={last || !!marked}
			>
				{() => <Rows block={block} marked={marked} keeper={keeper} />}
			</Windowed>
		),
		[last, marked],
	);
}

// Older pages load for as long as this is near the screen.
function Earlier({ log }: { log: Log }): VNode {
	const element = useRef<HTMLDivElement>(null);

	useEffect(() => {
		const top = element.current as HTMLElement;
		const observer = new IntersectionObserver(
			async (entries) => {
				if (!entries.at(-1)?.isIntersecting) return;
				observer.unobserve(top);
				await log.older();
				if (top.isConnected) observer.observe(top);
			},
			{ root: top.closest(".scroll"), rootMargin: AHEAD },
		);

		observer.observe(top);
		return () => observer.disconnect();
	}, []);
	return (
		<div ref={element} class="row muted small earlier">
			<Spinner />
			Loading earlier messages…
		</div>
	);
}

// The row of the event that the address names, once it has been loaded.
function useSought(log: Log): Signal<Row | undefined> {
	const sought = useSignal<Row | undefined>(undefined);
	const here = route.value;
	const seq = Number(here.params.get("seq"));

	useEffect(() => {
		sought.value = undefined;
		if (!(seq > 0)) return;

		log.reach(seq).then(() => {
			const place = Array.from({ length: NEARBY }, (_, back) =>
				log.places.get(seq - back),
			).find(Boolean);

			if (route.peek() !== here || !place) return;
			if (place.row.event.type !== "agent") place.row.open.value = true;
			if (place.use) place.use.open.value = true;
			sought.value = place.row;
		});
	}, [here]);
	return sought;
}

function Blocks({ keeper }: { keeper: Keeper }): VNode {
	const { log } = useChat();
	const sought = useSought(log).value;
	const blocks = log.blocks.value;
	const holds = (block: Block): boolean =>
		!!sought && block.rows.peek().includes(sought);

	return (
		<div class="blocks">
			{blocks.map((block, i) => (
				<Stretch
					key={block.key}
					block={block}
					last={i >= blocks.length - 2}
					marked={holds(block) ? sought : undefined}
					keeper={keeper}
				/>
			))}
		</div>
	);
}

export function Transcript(props: {
	keeper: Keeper;
	children: ComponentChildren; // after the rows
}): VNode {
	const { keeper } = props;
	const { log } = useChat();
	const view = useRef<HTMLDivElement>(null);
	const blocks = useMemo(() => <Blocks keeper={keeper} />, []);

	useLayoutEffect(() => keeper.watch(view.current as HTMLElement), []);
	return (
		<div class="pane transcript">
			<div
				ref={view}
				class="scroll"
				role="log"
				aria-live="off"
				aria-label="Transcript"
				// biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it
				tabIndex={0}
			>
				<div class="chat-column">
					{log.more.value && !log.error.value && <Earlier log={log} />}
					{blocks}
					{props.children}
				</div>
			</div>
			{!keeper.following.value && (
				<span class="to-end">
					<Button icon="down" onClick={() => keeper.toEnd()}>
						Go to the latest
					</Button>
				</span>
			)}
		</div>
	);
}
