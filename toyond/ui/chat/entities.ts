// Takes the place of the package "entities" for markdown-it: its table is 24 KB
// gzipped, and the browser has the same one.

const parser = new DOMParser();

// Given one name, as in "&amp;".  One that is unknown stays as it is.
export function decodeHTMLStrict(entity: string): string {
	if (!/^&\w+;$/.test(entity)) return entity;

	// A document's leading white space is dropped.
	const { body } = parser.parseFromString(`.${entity}`, "text/html");
	const text = body.textContent.slice(1);

	// HTML also takes the start of a name, as in "&notit;".
	return /.;$/.test(text) ? entity : text;
}
