// A path, with its folder quieter than its name and the first to be cut short.

import "./files.css";

import type { VNode } from "preact";
import { Exposed } from "../kit/Exposed";

export function nameOf(path: string): string {
	return path.slice(path.lastIndexOf("/") + 1);
}

export function PathName({ path }: { path: string }): VNode {
	const name = nameOf(path);

	return (
		<span class="path-name">
			<bdi class="clip muted">
				<Exposed text={path.slice(0, path.length - name.length)} />
			</bdi>
			<bdi class="clip">
				<Exposed text={name} />
			</bdi>
		</span>
	);
}
