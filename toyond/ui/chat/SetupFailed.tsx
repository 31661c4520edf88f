// The way on from a setup that failed.  Why it did is a row of the chat.

import type { VNode } from "preact";
import { api } from "../core/api";
import { useAction } from "../core/query";
import type { Worktree } from "../core/types";
import { Button } from "../kit/Button";
import { Confirm } from "../kit/Confirm";
import { showDialog } from "../kit/Dialog";
import { Notice } from "../kit/Status";

export function SetupFailed({ worktree }: { worktree: Worktree }): VNode {
	const { busy, run } = useAction();
	const again = (trust: boolean): Promise<unknown> =>
		api.post(`/worktrees/${worktree.id}/setup`, { trust });
	const askToTrust = (): void =>
		showDialog(
			<Confirm
				title="Trust this worktree’s scripts?"
				verb="Trust and run"
				danger
				work={async () => void run(() => again(true))}
			>
				<p>
					Setup will be able to read the main checkout and your registry tokens.
					An agent may have changed what it runs, so read the changes first. All
					that runs in the worktree is ended, terminals included.
				</p>
			</Confirm>,
		);

	return (
		<Notice
			tone="amber"
			action={
				<div class="row">
					{worktree.setupGuarded && (
						<Button onClick={askToTrust}>Trust…</Button>
					)}
					<Button busy={busy} onClick={() => run(() => again(false))}>
						Run setup again
					</Button>
				</div>
			}
		>
			Setup failed, so the app may not run.
		</Notice>
	);
}
