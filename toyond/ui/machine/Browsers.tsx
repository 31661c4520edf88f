// Letting another device in, and signing browsers out.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, token } from "../core/api";
import { useAction, useQuery } from "../core/query";
import { policy, version } from "../core/store";
import { Button } from "../kit/Button";
import { Confirm } from "../kit/Confirm";
import { closeDialog, showDialog } from "../kit/Dialog";
import { Notice } from "../kit/Status";

const MARGIN = 4; // of a QR code, in its squares

interface Pairing {
	url: string;
	qr: string[];
}

function Code({ rows }: { rows: string[] }): VNode {
	const side = rows.length + 2 * MARGIN;
	const squares = rows.flatMap((row, y) =>
		[...row].map((bit, x) => (bit === "1" ? `M${x} ${y}h1v1h-1z` : "")),
	);

	return (
		<svg class="qr" viewBox={`${-MARGIN} ${-MARGIN} ${side} ${side}`}>
			<title>A QR code of the link</title>
			<path d={squares.join("")} />
		</svg>
	);
}

function signOutAll(): void {
	showDialog(
		<Confirm
			title="Sign out every browser?"
			verb="Replace the token"
			danger
			work={() => api.post("/token")}
		>
			<p>
				The machine gets a new token. Agents go on working, and{" "}
				<code>toyonctl</code> signs a browser in again.
			</p>
		</Confirm>,
	);
}

function signOut(): void {
	closeDialog();
	token.value = null;
}

function Remote({ name }: { name: string | null }): VNode {
	const setting = policy.value?.find(({ key }) => key === "remote");

	if (setting?.value === "off")
		return <>Remote access is forbidden by {setting.file}.</>;
	if (name !== null) return <>Toyon also answers at {name}.</>;
	return (
		<>
			Only this machine can reach Toyon. For your phone, run{" "}
			<code>toyonctl remote --tailscale</code>, or see toyon-remote(7).
		</>
	);
}

export function Browsers(): VNode {
	const { data } = useQuery<{ name: string | null }>(
		"/remote",
		{},
		version("remote"),
	);
	const [pairing, setPairing] = useState<Pairing>();
	const { busy, error, run } = useAction("inline");

	return (
		<section>
			<h3>Browsers</h3>
			<p class="muted small">{data && <Remote name={data.name} />}</p>
			<div class="row buttons">
				{data?.name && (
					<Button
						icon="phone"
						busy={busy}
						onClick={() => run(async () => setPairing(await api.post("/pair")))}
					>
						Pair a device
					</Button>
				)}
				<Button onClick={signOut}>Sign this one out</Button>
				<Button look="danger" onClick={signOutAll}>
					Sign all out…
				</Button>
			</div>
			{error && <Notice tone="red">{error}</Notice>}
			{pairing && (
				<div class="row buttons">
					<Code rows={pairing.qr} />
					<p class="grow">
						Scan this, or open the link. It works once.
						<br />
						<code class="muted">{pairing.url}</code>
					</p>
				</div>
			)}
		</section>
	);
}
