// Letting xterm.js style itself under a policy that forbids inline styles.
//
// It writes <style> elements and style attributes, and for some of them ignores
// its documentOverride.  Both are turned into calls of the CSS object model,
// which the policy allows because only a script can make them.

// Stands in for a <style>.
class Sheet extends HTMLElement {
	#sheet = new CSSStyleSheet();

	override set textContent(rules: string) {
		this.#sheet.replaceSync(rules);
	}

	connectedCallback(): void {
		document.adoptedStyleSheets.push(this.#sheet);
	}

	disconnectedCallback(): void {
		document.adoptedStyleSheets = document.adoptedStyleSheets.filter(
			(other) => other !== this.#sheet,
		);
	}
}

customElements.define("terminal-sheet", Sheet);

// A cell in true colour is a <span>, made whenever its row is drawn.
HTMLSpanElement.prototype.setAttribute = function (name, value): void {
	if (name === "style") this.style.cssText = value;
	else HTMLElement.prototype.setAttribute.call(this, name, value);
};

// For Terminal.open, which makes all the <style> elements before it returns.
export function withAdoptedSheets(open: () => void): void {
	const create = document.createElement.bind(document);

	document.createElement = (name: string): HTMLElement =>
		name === "style" ? new Sheet() : create(name);
	try {
		open();
	} finally {
		Reflect.deleteProperty(document, "createElement");
	}
}
