// A worktree: its chat, and one other view beside it.

import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Chat } from "../chat/Chat";
import { remembered } from "../core/remember";
import { route } from "../core/route";
import { phone } from "../core/screen";
import type { Worktree } from "../core/types";
import { lazy } from "../kit/lazy";
import { Splitter } from "../kit/Splitter";
import { Header } from "./Header";
import { Tabs } from "./Tabs";
import { type Tab, tabsOf } from "./views";

const REMEMBERED_MAX = 200;

const chatWidth = remembered("chat width", 440);
const lastViews = remembered<[id: string, view: string][]>("views", []);

const Previews = lazy(
	"the preview",
	async () => (await import("../preview/Previews")).Previews,
);

// The one asked for, else the one it was left in, else the preview if it has one.
function tabOf(worktree: Worktree): Tab {
	const tabs = tabsOf(worktree);
	const left = lastViews.peek().find(([id]) => id === worktree.id)?.[1];
	const usual = phone.value
		? "chat"
		: (left ?? (worktree.preview && "preview"));

	return (tabs.find(({ view }) => view === (route.value.view || usual)) ??
		tabs[0]) as Tab;
}

function remember(id: string, view: string): void {
	const others = lastViews.peek().filter(([other]) => other !== id);

	lastViews.value = [[id, view], ...others.slice(0, REMEMBERED_MAX)];
}

// It stays in the page with no worktree too, as a frame that left would reload.
export function Workbench({ worktree }: { worktree?: Worktree }): VNode {
	const tab = worktree && tabOf(worktree);
	const beside = tab?.view !== "chat";
	const alone = phone.value || tab?.view === "variants";
	const previewed = useRef(false);
	const asked = route.value.view;

	previewed.current ||= tab?.view === "preview";
	useEffect(() => {
		if (worktree && asked) remember(worktree.id, asked);
	}, [worktree?.id, asked]);

	return (
		<div class="pane workbench" hidden={!worktree}>
			{worktree && <Header key={worktree.id} worktree={worktree} />}
			{worktree && tab && <Tabs worktree={worktree} view={tab.view} />}
			<div class="panes">
				<section class="pane stage" aria-label={tab?.label} hidden={!beside}>
					<div class="pane" hidden={tab?.view !== "preview"}>
						{previewed.current && (
							<Previews
								worktree={tab?.view === "preview" ? worktree : undefined}
							/>
						)}
					</div>
					{worktree && tab?.Pane && (
						<tab.Pane key={worktree.id} worktree={worktree} />
					)}
				</section>
				{beside && !alone && (
					<Splitter
						label="The chat’s width"
						size={chatWidth}
						side="right"
						min={320}
						max={900}
					/>
				)}
				<section
					class="pane"
					aria-label="Chat"
					hidden={beside && alone}
					style={{ flex: beside ? `0 1 ${chatWidth.value}px` : "" }}
				>
					{worktree && <Chat key={worktree.id} worktree={worktree} />}
				</section>
			</div>
		</div>
	);
}
