// A message to the agent: the user's, or another worktree's.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Code } from "../code/Code";
import { address } from "../core/api";
import { usePicture } from "../core/query";
import { linkTo } from "../core/route";
import { worktrees } from "../core/store";
import { nameOf } from "../files/PathName";
import { Button } from "../kit/Button";
import { Dialog, showDialog } from "../kit/Dialog";
import { Exposed } from "../kit/Exposed";
import { Icon } from "../kit/Icon";
import { useChat } from "./context";
import type { Attached, Message } from "./events";

const SHOWN_MAX = 1500;
const FENCED = /^(`{3,})(\w*)\n([\s\S]*?)\n\1$/m;

function Attachment({ file }: { file: Attached }): VNode {
	const from = address(`/worktrees/${useChat().id}/attachment`, {
		name: nameOf(file.path),
	});
	const { url } = usePicture(file.type.startsWith("image/") ? from : null);
	const picture = (): VNode => (
		<img class="picture" src={url} alt={file.name} />
	);
	const enlarge = (): void =>
		showDialog(
			<Dialog title={file.name} look="wide">
				{picture()}
			</Dialog>,
		);

	return url ? (
		<button type="button" class="thumbnail" onClick={enlarge}>
			{picture()}
		</button>
	) : (
		<span class="chip">
			<Icon name="attach" />
			<bdi class="clip">{file.name}</bdi>
		</span>
	);
}

// As it was typed, but for blocks of code.
function Typed({ text, exposed }: { text: string; exposed: boolean }): VNode {
	const parts = text.split(FENCED);

	return (
		<>
			{parts.map((part, i) => {
				const words = part.replace(/^\n+|\n+$/g, "");

				if (i % 4 === 3)
					return <Code text={part} language={parts[i - 1]} exposed />;
				if (i % 4 !== 0 || words === "") return null;
				return <p>{exposed ? <Exposed text={words} /> : words}</p>;
			})}
		</>
	);
}

function Sender({ id }: { id: string }): VNode {
	return (
		<span class="row small blue">
			<Icon name="branch" />
			<span class="clip">
				From the agent of{" "}
				<a class="link" href={linkTo(id)}>
					<bdi>{worktrees.value.get(id)?.title ?? id}</bdi>
				</a>
			</span>
		</span>
	);
}

export function Sent(props: { message: Message; state?: string }): VNode {
	const { text, from, attachments, time } = props.message;
	const [whole, setWhole] = useState(text.length <= SHOWN_MAX);

	return (
		<article
			class={`sent ${from ? "handed" : ""} ${props.state === "Queued" ? "queued" : ""}`}
			aria-label={from ? "Another agent’s message" : "Your message"}
			title={new Date(time).toLocaleString()}
		>
			{from && <Sender id={from} />}
			<Typed
				text={whole ? text : `${text.slice(0, SHOWN_MAX)}…`}
				exposed={!!from}
			/>
			{!whole && <Button onClick={() => setWhole(true)}>Show it all</Button>}
			{attachments && (
				<div class="chips">
					{attachments.map((file) => (
						<Attachment key={file.path} file={file} />
					))}
				</div>
			)}
			{props.state && <span class="small muted">{props.state}</span>}
		</article>
	);
}
