// Markdown that another wrote.  It becomes elements and text, never HTML, and
// makes the browser fetch nothing.

import "./markdown.css";

import MarkdownIt, { type Token } from "markdown-it";
import { type ComponentChild, Fragment, h, type VNode } from "preact";
import { useContext, useMemo } from "preact/hooks";
import { Code } from "../code/Code";
import { Button } from "../kit/Button";
import { Exposed } from "../kit/Exposed";
import { Icon } from "../kit/Icon";
import { copy } from "../kit/Toasts";
import { Folder, fileLink } from "./paths";

const OUTWARD = /^(https?:\/\/|mailto:)/i;
// markdown-it drops whatever is nested 100 deep.
const DEPTH_MAX = 90;

const TASK = /^\[([ xX])\] /;

function parser(disabled: string[]): InstanceType<typeof MarkdownIt> {
	const made = new MarkdownIt({ html: false, linkify: true, breaks: true });

	// "main.rs" is a file, not a site.  Link decides what may be followed.
	made.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
	made.validateLink = () => true;
	made.normalizeLink = made.normalizeLinkText = (url) => url;
	return made.disable(disabled);
}

const usual = parser([]);

// Each of these rules keeps some of the text from the reader.
const HIDING = ["link", "image", "reference", "entity"];
const frank = parser(HIDING);

// So does a table, where a row has more cells than the head.
function hasRaggedTable(text: string, tokens: Token[]): boolean {
	const lines = text.split(/\r\n?|\n/);
	const cells = (line = ""): number =>
		line
			.trim()
			.replace(/^\||\|$|\\\|/g, "")
			.split("|").length;

	return tokens.some(
		({ type, map }) =>
			type === "table_open" &&
			map &&
			lines.slice(...map).some((line) => cells(line) > cells(lines[map[0]])),
	);
}

export function parse(text: string, exposed = false): Token[] {
	const tokens = (exposed ? frank : usual).parse(text, {});

	if (tokens.some(({ level }) => level >= DEPTH_MAX))
		return parser([...HIDING, "table", "blockquote", "list"]).parse(text, {});
	if (!exposed || !hasRaggedTable(text, tokens)) return tokens;
	return parser([...HIDING, "table"]).parse(text, {});
}

function Link(props: { to: string; children?: ComponentChild }): VNode {
	const { to, children } = props;
	const file = fileLink(to, useContext(Folder), true);

	if (OUTWARD.test(to))
		return (
			<a href={to} title={to} target="_blank" rel="noopener noreferrer">
				{children}
			</a>
		);
	return file ? <a href={file}>{children}</a> : <span>{children}</span>;
}

function InlineCode(props: { text: string; children: ComponentChild }): VNode {
	const file = fileLink(props.text, useContext(Folder));
	const code = <code>{props.children}</code>;

	return file ? (
		<a class="file" href={file}>
			{code}
		</a>
	) : (
		code
	);
}

function Fence({ token, exposed }: { token: Token; exposed: boolean }): VNode {
	const info = token.info.trim();
	const text = token.content.replace(/\n$/, "");

	return (
		<div class={info ? "fence" : "fence unnamed"}>
			<div class="row muted small">
				<bdi class="grow">
					<Exposed text={info} />
				</bdi>
				<Button icon="copy" label="Copy the code" onClick={() => copy(text)} />
			</div>
			<Code text={text} language={info.split(/\s/)[0]} exposed={exposed} />
		</div>
	);
}

function leaf(token: Token, exposed: boolean): ComponentChild {
	const { type, content } = token;
	const text = exposed ? <Exposed text={content} /> : content;

	switch (type) {
		case "inline":
			return inline(token.children ?? [], exposed);
		case "code_inline":
			return <InlineCode text={content}>{text}</InlineCode>;
		case "fence":
		case "code_block":
			return <Fence token={token} exposed={exposed} />;
		case "image":
			return (
				<Link to={String(token.attrGet("src"))}>
					Image: {content || token.attrGet("src")}
				</Link>
			);
		case "softbreak":
		case "hardbreak":
			return <br />;
		case "hr":
			return <hr />;
		default:
			return text;
	}
}

function inline(tokens: Token[], exposed: boolean): ComponentChild {
	const [first] = tokens;
	const [box, mark] =
		TASK.exec(first?.type === "text" ? first.content : "") ?? [];
	const done = mark !== " ";

	if (!first || !box) return elements(tokens, exposed);
	first.content = first.content.slice(box.length);
	return [
		<span class="task" role="img" aria-label={done ? "Done" : "To do"}>
			<Icon name={done ? "done" : "circle"} />
		</span>,
		elements(tokens, exposed),
	];
}

function branch(token: Token, children: ComponentChild[]): ComponentChild {
	const { tag, hidden } = token;

	if (hidden) return h(Fragment, null, children);
	if (tag === "a")
		return <Link to={String(token.attrGet("href"))}>{children}</Link>;
	if (tag === "table")
		return h("div", { class: "table", tabIndex: 0 }, h(tag, null, children));

	// The page has its own outline, which a message's headings come under.
	if (/^h\d$/.test(tag)) return h("h3", { class: tag }, children);
	return h(
		tag,
		{
			start: token.attrGet("start") ?? undefined,
			class: String(token.attrGet("style") ?? "").split(":")[1],
		},
		children,
	);
}

export function elements(tokens: Token[], exposed = false): ComponentChild[] {
	const outer: [Token, ComponentChild[]][] = [];
	let children: ComponentChild[] = [];

	for (const token of tokens) {
		const [opening, siblings] = (token.nesting < 0 && outer.pop()) || [];

		if (opening && siblings) {
			siblings.push(branch(opening, children));
			children = siblings;
		} else if (token.nesting > 0) {
			outer.push([token, children]);
			children = [];
		} else children.push(leaf(token, exposed));
	}
	return children;
}

// With `exposed` nothing is hidden: no invisible character, and no link's target.
export function Markdown(props: { text: string; exposed?: boolean }): VNode {
	const { text, exposed } = props;

	return useMemo(
		() => <div class="markdown">{elements(parse(text, exposed), exposed)}</div>,
		[text, exposed],
	);
}
