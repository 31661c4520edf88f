// Choosing a view of the worktree.

import type { VNode } from "preact";
import { useCommands } from "../core/commands";
import { focusWanted } from "../core/draft";
import { compact } from "../core/format";
import { go, linkTo, type View } from "../core/route";
import { phone } from "../core/screen";
import type { Worktree } from "../core/types";
import { withKeys } from "../kit/Button";
import { Icon } from "../kit/Icon";
import { TABS, type Tab, tabsOf } from "./views";

const keysOf = (tab: Tab): string => `alt+${TABS.indexOf(tab) + 1}`;

export function Tabs(props: { worktree: Worktree; view: View }): VNode {
	const { id, changes, state } = props.worktree;
	const tabs = tabsOf(props.worktree);

	useCommands([
		...tabs.map((tab) => ({
			title: `Show the ${tab.label.toLowerCase()}`,
			group: "View",
			keys: keysOf(tab),
			run: () => go(linkTo(id, tab.view)),
		})),
		{
			title: "Write a message",
			group: "View",
			keys: "mod+i",
			run() {
				if (phone.value || props.view === "variants") go(linkTo(id, "chat"));
				focusWanted.value++;
			},
		},
	]);
	return (
		<nav class="tabs" aria-label="Views">
			{tabs.map((tab) => (
				<a
					key={tab.view}
					href={linkTo(id, tab.view)}
					title={withKeys(tab.label, keysOf(tab))}
					aria-current={tab.view === props.view ? "page" : undefined}
				>
					<Icon name={tab.icon} />
					{tab.label}
					{tab.view === "changes" && !!changes?.files && (
						<span class="badge">{compact(changes.files)}</span>
					)}
					{tab.view === "chat" && state === "waiting" && phone.value && (
						<span class="badge amber">!</span>
					)}
				</a>
			))}
		</nav>
	);
}
