// A picture from a worktree.  An SVG is not among them: it is text, and may hold scripts.

import "./files.css";

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { explain, request } from "../core/api";

export function isPicture(path: string): boolean {
	return /\.(png|jpe?g|gif|webp|avif|bmp|ico)$/i.test(path);
}

// `from` is the API's path to its bytes.  A request needs the token, which an
// <img> cannot send.
export function Picture(props: { label: string; from: string }): VNode {
	const [got, setGot] = useState<{
		url?: string;
		size?: string;
		error?: string;
	}>({});

	useEffect(() => {
		const loaded = request("GET", props.from)
			.then((reply) => reply.blob())
			.then(URL.createObjectURL);
		let wanted = true;

		loaded.then(
			(url) => wanted && setGot({ url }),
			(error) => wanted && setGot({ error: explain(error) }),
		);
		return () => {
			wanted = false;
			loaded.then(URL.revokeObjectURL, () => {});
		};
	}, [props.from]);

	return (
		<figure class="picture">
			{got.url && (
				<img
					src={got.url}
					alt={props.label}
					onLoad={({ currentTarget: { naturalWidth, naturalHeight } }) =>
						setGot({ ...got, size: `${naturalWidth} × ${naturalHeight}` })
					}
					onError={() =>
						setGot({ error: "Not a picture that this browser can show" })
					}
				/>
			)}
			<figcaption class="muted small">
				<bdi>{props.label}</bdi> · {got.error ?? got.size ?? "Loading…"}
			</figcaption>
		</figure>
	);
}
