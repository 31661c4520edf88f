// An agent's own login, in a terminal.

import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { api, explain } from "../core/api";
import { useAction } from "../core/query";
import type { Agent } from "../core/types";
import { Button } from "../kit/Button";
import { Icon, Spinner } from "../kit/Icon";
import { lazy } from "../kit/lazy";
import { Notice } from "../kit/Status";

const RECENT_MAX = 8192;

// Whole only once something follows it, as output comes in pieces.
const LINK = /https:\/\/[a-z0-9.-]+\/[!-~]*(?=[^!-~])/g;

const Screen = lazy(
	"the terminal",
	async () => (await import("../terminal/Screen")).Screen,
);

function NextStep({ link }: { link?: string }): VNode {
	return (
		<div class="row signin-next">
			<p class="grow muted">
				Follow the steps above. If the page gives you a code, paste it there.
			</p>
			{link && (
				<a class="button primary" href={link} target="_blank" rel="noreferrer">
					<span class="clip">Open {link.split("/")[2]}</span>
					<Icon name="external" />
				</a>
			)}
		</div>
	);
}

function Attempt(props: {
	agent: Agent;
	onDone(): void;
	onRetry(): void;
}): VNode {
	const { id, name, installed } = props.agent;
	const install = useAction("inline");
	const [failure, setFailure] = useState<string>();
	const [link, setLink] = useState<string>();
	const recent = useRef("");
	const error = install.error ?? failure;

	function findLink(bytes: Uint8Array): void {
		const text = recent.current + new TextDecoder().decode(bytes);
		const found = text.match(LINK)?.at(-1);

		recent.current = text.slice(-RECENT_MAX);
		if (found) setLink(found);
	}

	useEffect(() => {
		if (!installed) install.run(() => api.post(`/agents/${id}/install`));
	}, []);

	return (
		<>
			<div class="signin-terminal">
				{installed ? (
					<Screen
						path={`/agents/${id}/terminal`}
						kind="run"
						onOutput={findLink}
						onEnd={(why) => (why ? setFailure(explain(why)) : props.onDone())}
					/>
				) : (
					<div class="empty muted" role="status">
						{!error && <Spinner />}
						{error ? `${name} is not installed.` : `Installing ${name}…`}
					</div>
				)}
			</div>
			{error ? (
				<Notice
					tone="red"
					action={<Button onClick={props.onRetry}>Try again</Button>}
				>
					{error}
				</Notice>
			) : (
				<NextStep link={link} />
			)}
		</>
	);
}

export function Login(props: { agent: Agent; onDone(): void }): VNode {
	const [tries, setTries] = useState(0);

	return <Attempt key={tries} {...props} onRetry={() => setTries(tries + 1)} />;
}
