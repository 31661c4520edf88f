// A picture from a worktree.  An SVG is not among them: it is text, and may hold scripts.

import "./files.css";

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { usePicture } from "../core/query";

const UNSHOWN = "Not a picture that this browser can show";

export function isPicture(path: string): boolean {
	return /\.(png|jpe?g|gif|webp|avif|bmp|ico)$/i.test(path);
}

// `from` is the API's path to its bytes.
export function Picture(props: { label: string; from: string }): VNode {
	const { url, error } = usePicture(props.from);
	const [size, setSize] = useState<string>();
	const [unshown, setUnshown] = useState<string>();
	const fault = url && url === unshown ? UNSHOWN : error;

	return (
		<figure class="picture">
			{url && !fault && (
				<img
					src={url}
					alt={props.label}
					onLoad={({ currentTarget: { naturalWidth, naturalHeight } }) =>
						setSize(`${naturalWidth} × ${naturalHeight}`)
					}
					onError={() => setUnshown(url)}
				/>
			)}
			<figcaption class="muted small">
				<bdi>{props.label}</bdi> · {fault ?? size ?? "Loading…"}
			</figcaption>
		</figure>
	);
}
