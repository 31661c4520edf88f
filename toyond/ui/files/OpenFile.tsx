// The file that is open: reading it, editing it and saving it.

import type { ComponentChildren, VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { Edit as Difference } from "../code/Edit";
import { ApiError, address, api, explain } from "../core/api";
import { useCommands } from "../core/commands";
import { compact } from "../core/format";
import { useAction } from "../core/query";
import { route } from "../core/route";
import { phone } from "../core/screen";
import { version } from "../core/store";
import { Button } from "../kit/Button";
import { Confirm } from "../kit/Confirm";
import { showDialog } from "../kit/Dialog";
import { lazy } from "../kit/lazy";
import { Empty, Notice, Pending } from "../kit/Status";
import { looks } from "../review/shown";
import { editOf, formOf, setEdit, toDisk, toEditor } from "./edits";
import { nameOf, PathName } from "./PathName";
import { isPicture, Picture } from "./Picture";

const Editor = lazy(
	"the editor",
	async () => (await import("./Editor")).Editor,
);

interface Stored {
	size: number;
	version: string;
	text: string | null;
}

interface Disk {
	data?: Stored;
	error?: string;
	retry(): void;
	// Writes the unsaved edit, if the file is still at that version.
	save(over: string | undefined): Promise<void>;
}

// An answer that was asked for before a save must not undo what that showed.
function useDisk(id: string, path: string): Disk {
	const [got, setGot] = useState<Pick<Disk, "data" | "error">>({});
	const turn = useRef(0);

	function retry(): void {
		const mine = ++turn.current;

		api.get<Stored>(`/worktrees/${id}/file`, { path }).then(
			(data) => mine === turn.current && setGot({ data }),
			(error) => {
				const offline = error instanceof ApiError && error.status === 0;

				if (mine === turn.current)
					setGot((old) =>
						offline && old.data ? old : { error: explain(error) },
					);
			},
		);
	}

	async function save(over: string | undefined): Promise<void> {
		const text = editOf(id, path)?.text;
		if (text === undefined) return;

		try {
			const saved = await api.put<Stored>(`/worktrees/${id}/file`, {
				path,
				text,
				version: over,
			});
			const since = editOf(id, path);

			setGot({ data: { ...saved, text } });
			setEdit(
				id,
				path,
				since && since.text !== text
					? { ...since, version: saved.version }
					: undefined,
			);
		} finally {
			retry();
		}
	}

	useEffect(retry, [version("changes", id), looks.value]);
	return { ...got, retry, save };
}

function Clash(props: { id: string; path: string; disk: Disk }): VNode {
	const { id, path, disk } = props;

	function compare(): void {
		showDialog(
			<Confirm
				title="Save over the newer file?"
				verb="Save mine over it"
				danger
				work={() => disk.save(disk.data?.version)}
			>
				<p>This is what saving would do to the file as it is now.</p>
				<Difference
					path={path}
					old={disk.data?.text}
					new={editOf(id, path)?.text ?? ""}
					exposed
				/>
			</Confirm>,
		);
	}

	return (
		<Notice tone="amber" action={<Button onClick={compare}>Compare</Button>}>
			{disk.error
				? `${disk.error}.`
				: "This file has changed since you began to edit it."}{" "}
			Your edits are kept, and not saved.
		</Notice>
	);
}

function NotText(props: { id: string; path: string; file: Stored }): VNode {
	const { id, path, file } = props;

	return isPicture(path) ? (
		<Picture
			key={file.version}
			label={nameOf(path)}
			from={address(`/worktrees/${id}/file`, { path, raw: true })}
		/>
	) : (
		<Empty icon="file" title="This file is not text">
			Its {compact(file.size)} bytes are binary, or not UTF-8, so editing here
			would spoil them. Use the terminal for it.
		</Empty>
	);
}

function askToDiscard(id: string, path: string): void {
	showDialog(
		<Confirm
			title="Discard your edits?"
			verb="Discard"
			danger
			work={async () => setEdit(id, path)}
		>
			<p>The file stays as it is on the disk.</p>
		</Confirm>,
	);
}

function FileBar(props: {
	id: string;
	path: string;
	form: ReturnType<typeof formOf>;
	onBack(): void;
	children: ComponentChildren;
}): VNode {
	const { id, path, form } = props;
	const edit = editOf(id, path);

	return (
		<div class="toolbar open-file">
			{phone.value && (
				<Button icon="back" label="All files" onClick={props.onBack} />
			)}
			<h2 class="row" title={path}>
				<PathName path={path} />
			</h2>
			{edit && <span class="badge amber">Unsaved</span>}
			<span class="grow" />
			{form.bom && <span class="badge">BOM</span>}
			{form.crlf && <span class="badge">CRLF</span>}
			{edit && (
				<Button look="quiet" onClick={() => askToDiscard(id, path)}>
					Discard
				</Button>
			)}
			{props.children}
		</div>
	);
}

// Key it by the path.
export function OpenFile(props: {
	id: string;
	path: string;
	onBack(): void;
}): VNode {
	const { id, path } = props;
	const disk = useDisk(id, path);
	const { busy, error, run } = useAction("inline");
	const edit = editOf(id, path);
	const whole = edit?.text ?? disk.data?.text ?? undefined;
	const original = disk.data?.text ?? whole ?? "";
	const settled = disk.data !== undefined || disk.error !== undefined;
	const clash = edit && settled && !busy && edit.version !== disk.data?.version;
	const base = clash ? edit.text : original;
	const form = useMemo(() => formOf(base), [base]);
	const save = (): unknown => run(() => disk.save(editOf(id, path)?.version));

	function onChange(shown: string): void {
		const text = toDisk(shown, form);
		const from = editOf(id, path)?.version ?? disk.data?.version ?? "";

		setEdit(
			id,
			path,
			text === disk.data?.text && !busy
				? undefined
				: { path, text, version: from },
		);
	}

	useCommands([
		{ title: "Save the file", group: "Files", keys: "mod+s", run: save },
	]);
	return (
		<div class="pane">
			<FileBar id={id} path={path} form={form} onBack={props.onBack}>
				{whole !== undefined && (
					<Button
						label="Save"
						keys="mod+s"
						busy={busy}
						disabled={!edit || clash}
						onClick={save}
					>
						Save
					</Button>
				)}
			</FileBar>
			<div class="review-notices">
				{clash && <Clash id={id} path={path} disk={disk} />}
				{error && edit && !clash && <Notice tone="red">{error}</Notice>}
			</div>
			{whole !== undefined ? (
				<Editor
					path={path}
					text={toEditor(whole, form)}
					place={route.value.params}
					onChange={onChange}
				/>
			) : disk.data ? (
				<NotText id={id} path={path} file={disk.data} />
			) : (
				<Pending what="the file" answer={disk} />
			)}
		</div>
	);
}
