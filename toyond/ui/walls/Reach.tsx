// What a worktree can write, read and reach: a line each, which unfolds.

import type { VNode } from "preact";
import { Exposed } from "../kit/Exposed";
import { Icon, type IconName } from "../kit/Icon";
import type { Account, Path } from "./account";

const GIST_MAX = 5;
const REGISTRY = "a package registry";

const ONLY = { both: "", agent: "agent only", work: "not the agent" };
const ACCESS: Record<string, string> = {
	protected: "cannot be changed",
	scratch: "thrown away",
};

// Things that are there for one reason.
interface Group {
	why: string;
	remark: string;
	names: string[];
	byRule: boolean;
}

function gather(rows: Group[]): Group[] {
	const groups = new Map<string, Group>();

	for (const row of rows) {
		const key = `${row.why} ${row.remark}`;
		const names = [...(groups.get(key)?.names ?? []), ...row.names];

		groups.set(key, { ...row, names });
	}
	return [...groups.values()];
}

// The worktree first and the user's rules next; remarks mark the lesser ones.
function pathGroups(
	account: Account,
	root: string,
	accesses: Path["access"][],
): Group[] {
	const ruled = new Set(account.rules.map(({ value }) => value));
	const rank = ({ path, sandbox, access }: Path): number =>
		path === root
			? 0
			: ruled.has(path)
				? 1
				: access in ACCESS
					? 4
					: sandbox === "both"
						? 2
						: 3;

	return gather(
		account.paths
			.filter(({ access }) => accesses.includes(access))
			.toSorted((a, b) => rank(a) - rank(b))
			.map(({ path, why, access, sandbox }) => ({
				why,
				remark: [ACCESS[access], ONLY[sandbox]].filter(Boolean).join(", "),
				names: [
					path.startsWith(`${root}/`) ? path.slice(root.length + 1) : path,
				],
				byRule: ruled.has(path),
			})),
	);
}

function hostGroups({ hosts, rules }: Account): Group[] {
	return gather(
		hosts.map(({ host, why }) => ({
			why,
			remark: "",
			names: [host],
			byRule: rules.some(
				({ kind, value }) => kind === "host" && value === host,
			),
		})),
	);
}

function gist(words: string[]): string {
	const more = words.length - GIST_MAX;

	return [
		...words.slice(0, GIST_MAX),
		...(more > 0 ? [`${more} more`] : []),
	].join(", ");
}

// What is the same for every worktree is summed up in the usual words.
function pathGist(groups: Group[], root: string, usual: string): string {
	const own = groups.some(({ names }) => names.includes(root));
	const ruled = groups.flatMap(({ names, byRule }) => (byRule ? names : []));

	return [own && "this worktree", usual, gist(ruled)]
		.filter(Boolean)
		.join(", ");
}

function hostGist(groups: Group[]): string {
	const words = groups.flatMap(({ why, names, byRule }) => {
		if (byRule) return names;
		return why === REGISTRY && names.length > 1
			? `${names.length} package registries`
			: why;
	});

	return gist(words) || "no host";
}

function Side(props: {
	title: string;
	icon: IconName;
	groups: Group[];
	gist: string;
}): VNode {
	const { groups } = props;

	return (
		<details class="walls-side">
			<summary>
				<Icon name={props.icon} />
				<strong>{props.title}</strong>
				<span class="muted gist">
					<Exposed text={props.gist} />
				</span>
				<Icon name="down" class="muted fold" />
			</summary>
			<dl>
				{groups.map(({ why, remark, names }) => (
					<div key={why + remark}>
						<dt>
							{why} {remark && <span class="badge">{remark}</span>}
						</dt>
						<dd class="mono muted">
							{names.map((name) => (
								<bdi key={name}>
									<Exposed text={name} />
								</bdi>
							))}
						</dd>
					</div>
				))}
			</dl>
		</details>
	);
}

// The root is the worktree's folder.
export function Reach(props: { account: Account; root: string }): VNode {
	const { account, root } = props;
	const written = pathGroups(account, root, ["write", "scratch"]);
	const read = pathGroups(account, root, ["read", "protected"]);
	const hosts = hostGroups(account);

	return (
		<div class="walls-box">
			<Side
				title="Can write"
				icon="edit"
				groups={written}
				gist={pathGist(
					written,
					root,
					"temp folders, package caches, the agent’s state",
				)}
			/>
			<Side
				title="Can read"
				icon="file"
				groups={read}
				gist={pathGist(
					read,
					root,
					"the system, your toolchains, the project’s history",
				)}
			/>
			<Side
				title="Can reach"
				icon="globe"
				groups={hosts}
				gist={hostGist(hosts)}
			/>
			<Side
				title="Cannot see"
				icon="lock"
				groups={pathGroups(account, root, ["hidden"])}
				gist="the rest of your home, your checkout, other worktrees"
			/>
		</div>
	);
}
