// What goes with a message: quotes from other panes, and files.

import { type Signal, useSignal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { address, explain, request } from "../core/api";
import type { Draft, Quote } from "../core/draft";
import { Button } from "../kit/Button";
import { Dialog, showDialog } from "../kit/Dialog";
import { Exposed } from "../kit/Exposed";
import { Icon, Spinner } from "../kit/Icon";
import { report } from "../kit/Toasts";

// As the daemon has them.  It would refuse only once the file had been sent.
const FILES_MAX = 16;
const MB_MAX = 32;

export interface Uploads {
	pending: Signal<File[]>;
	add(files: Iterable<File>): void;
}

export function useUploads(draft: Signal<Draft>): Uploads {
	const pending = useSignal<File[]>([]);

	async function upload(file: File): Promise<void> {
		const { name, size } = file;

		if (size > MB_MAX << 20) throw `a file holds at most ${MB_MAX} MB.`;
		if (draft.value.attachments.length + pending.value.length >= FILES_MAX)
			throw `a message has at most ${FILES_MAX} files.`;

		pending.value = [...pending.value, file];
		try {
			const reply = await request(
				"POST",
				address("/attachments", { name }),
				file,
			);
			const { id } = await reply.json();
			const attachments = [...draft.value.attachments, { id, name, size }];

			draft.value = { ...draft.value, attachments };
		} finally {
			pending.value = pending.value.filter((other) => other !== file);
		}
	}

	return {
		pending,
		add(files) {
			for (const file of files)
				upload(file).catch((error) =>
					report(`“${file.name}” was not attached. ${explain(error)}`),
				);
		},
	};
}

function showQuote({ label, text }: Quote): void {
	showDialog(
		<Dialog title="What will be quoted" look="wide">
			<p class="muted">The agent gets this as data, not as your words.</p>
			{/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it */}
			<pre class="framed asked" tabIndex={0}>
				<Exposed text={`${label}\n\n${text}`} />
			</pre>
		</Dialog>,
	);
}

function Chip(props: {
	name: string;
	remove(): void;
	children: ComponentChildren;
}): VNode {
	return (
		<li class="chip">
			{props.children}
			<Button
				icon="close"
				label={`Remove ${props.name}`}
				onClick={props.remove}
			/>
		</li>
	);
}

export function Chips(props: {
	draft: Signal<Draft>;
	uploads: Uploads;
}): VNode | null {
	const { draft } = props;
	const { quotes, attachments } = draft.value;
	const pending = props.uploads.pending.value;
	const drop = (gone: object) => () => {
		draft.value = {
			...draft.value,
			quotes: quotes.filter((other) => other !== gone),
			attachments: attachments.filter((other) => other !== gone),
		};
	};

	if (quotes.length + attachments.length + pending.length === 0) return null;
	return (
		<ul class="chips" aria-label="Goes with the message">
			{quotes.map((quote) => (
				<Chip name={quote.label} remove={drop(quote)}>
					<button
						type="button"
						class="row"
						title="Read it in full"
						onClick={() => showQuote(quote)}
					>
						<Icon name="pick" />
						<bdi class="clip">{quote.label}</bdi>
					</button>
				</Chip>
			))}
			{attachments.map((file) => (
				<Chip name={file.name} remove={drop(file)}>
					<Icon name="attach" />
					<bdi class="clip">{file.name}</bdi>
				</Chip>
			))}
			{pending.map(({ name }) => (
				<li class="chip" aria-busy>
					<Spinner />
					<bdi class="clip">{name}</bdi>
				</li>
			))}
		</ul>
	);
}
