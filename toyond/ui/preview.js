// Added to each HTML page of a preview that is shown in a frame.  It reports the
// page's errors and lets the user pick an element, and speaks to Toyon's page
// alone, by postMessage.  toyon-api(7) lists the messages.

(() => {
	const TEXT_MAX = 2000;
	const ERRORS_MAX = 100;

	const tag = document.currentScript;
	const { remote } = tag.dataset;
	const local = [
		`${location.protocol}//${location.host.replace(/^[^.]*\./, "")}`,
		...["toyon.localhost", "localhost", "127.0.0.1"].flatMap((name) =>
			tag.dataset.ports
				.split(" ")
				.map((port) => new URL(`http://${name}:${port}`).origin),
		),
	];
	const toyon = new Set(remote ? [`https://${remote}`] : local);

	// A framework that hydrates the whole document must find only its own nodes.
	tag.remove();
	if (parent === window || parent !== top) return;

	const cut = (text) => String(text).slice(0, TEXT_MAX);
	const framer = location.ancestorOrigins?.[0];

	function tell(type, fields) {
		for (const origin of toyon)
			if (framer === undefined || framer === "null" || framer === origin)
				parent.postMessage(
					{ toyon: type, url: location.href, ...fields },
					origin,
				);
	}

	// Errors

	let errors = 0;

	function report(kind, message, stack) {
		if (errors++ < ERRORS_MAX)
			tell("error", {
				kind,
				message: cut(message),
				stack: stack ? cut(stack) : null,
			});
	}

	function onError({ target, message, error }) {
		if (target instanceof Element)
			report("resource", `Could not load ${target.src ?? target.href}`);
		else report("exception", message, error?.stack);
	}

	addEventListener("error", onError, true);
	addEventListener("unhandledrejection", ({ reason }) =>
		report("rejection", reason?.message ?? reason, reason?.stack),
	);

	// Where an element comes from

	const fiberOf = (element) =>
		element[
			Object.keys(element).find((key) => key.startsWith("__reactFiber$"))
		];

	function decodeSegment(text) {
		const DIGITS =
			"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
		const numbers = [];
		let [value, shift] = [0, 0];

		for (const letter of text) {
			const digit = DIGITS.indexOf(letter);

			value += (digit & 31) << shift;
			shift += 5;
			if (digit & 32) continue;
			numbers.push(value & 1 ? -(value >> 1) : value >> 1);
			[value, shift] = [0, 0];
		}
		return numbers;
	}

	// The source's line for a place in a module that has its map inline.
	async function mappedLine(url, line, column) {
		const code = await (await fetch(url)).text();
		const [, map] = code.match(/sourceMappingURL=data:[^,]*base64,(\S+)\s*$/);
		const rows = JSON.parse(atob(map)).mappings.split(";").slice(0, line);
		let [sourceLine, found] = [1, null];

		for (const [row, segments] of rows.entries()) {
			let at = 1;

			for (const segment of segments.split(",")) {
				const [columns, , lines = 0] = decodeSegment(segment);

				at += columns;
				sourceLine += lines;
				if (row === line - 1 && at <= column) found = sourceLine;
			}
		}
		return found;
	}

	// React 19 keeps only a stack, whose second frame made the element.
	async function placeInStack(stack) {
		const [, url, line, column] =
			[...stack.matchAll(/([a-z-]+:\/\/\S+):(\d+):(\d+)/g)][1] ?? [];

		if (url === undefined) return {};

		// Webpack's modules cannot be fetched, and so neither can their maps.
		const bundled = url.match(/webpack-internal:\/+(\(.*?\)\/)?(\.\/)?([^?]*)/);
		if (bundled) return { file: bundled[3] };

		return {
			file: decodeURI(new URL(url).pathname.slice(1)),
			line: await mappedLine(url, +line, +column).catch(() => null),
		};
	}

	async function fromReact(element) {
		const fiber = fiberOf(element);
		if (!fiber) return null;

		const {
			_debugOwner: owner,
			_debugSource: source,
			_debugStack: made,
		} = fiber;
		const type = owner?.type?.render ?? owner?.type ?? owner;

		return {
			component: type?.displayName ?? type?.name,
			...(source
				? { file: source.fileName, line: source.lineNumber }
				: await placeInStack(made?.stack ?? "")),
		};
	}

	function fromVue({ __vueParentComponent: owner }) {
		const type = owner?.type;

		return type && { component: type.name ?? type.__name, file: type.__file };
	}

	function fromSvelte({ __svelte_meta: meta }) {
		return meta?.loc && { file: meta.loc.file, line: meta.loc.line };
	}

	function fromAstro({ dataset }) {
		const { astroSourceFile: file, astroSourceLoc: place } = dataset ?? {};

		return file && { file, line: Number.parseInt(place, 10) };
	}

	async function sourceOf(element) {
		for (let e = element; e !== null; e = e.parentElement)
			for (const from of [fromReact, fromVue, fromSvelte, fromAstro]) {
				const found = await from(e);
				if (found) return found;
			}
		return {};
	}

	function selectorOf(element) {
		const { id, localName, parentElement: above } = element;

		if (id) return `#${CSS.escape(id)}`;
		if (above === null || element === document.body) return localName;

		const twins = [...above.children].filter((e) => e.localName === localName);
		const nth =
			twins.length > 1 ? `:nth-of-type(${twins.indexOf(element) + 1})` : "";

		return `${selectorOf(above)} > ${localName}${nth}`;
	}

	// Picking

	let picking = null;

	async function pick(element) {
		const { x, y, width, height } = element.getBoundingClientRect();
		const { component, file, line } = await sourceOf(element);

		tell("picked", {
			selector: selectorOf(element),
			text: cut(element.innerText ?? ""),
			html: cut(element.outerHTML),
			box: { x, y, width, height },
			component: component || null,
			file: file ?? null,
			line: line ?? null,
		});
	}

	function outline(frame, element) {
		const { x, y, width, height } = element.getBoundingClientRect();

		frame.style.cssText = `position: fixed; z-index: 2147483647; pointer-events: none;
			left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px;
			outline: 2px solid #3b82f6; background: #3b82f622`;
	}

	function startPicking() {
		const frame = document.createElement("div");
		const { signal } = picking;

		// The app must not take the pick for a click.
		function take(type, act) {
			const handle = (event) => {
				event.preventDefault();
				event.stopImmediatePropagation();
				act?.(event);
			};

			addEventListener(type, handle, { capture: true, signal });
		}

		for (const type of ["pointerdown", "pointerup", "mousedown", "mouseup"])
			take(type);
		take("pointermove", ({ target }) => outline(frame, target));
		take("click", ({ target }) => {
			picking.abort();
			pick(target);
		});
		take("keydown", ({ key }) => {
			if (key !== "Escape") return;
			picking.abort();
			tell("cancelled");
		});
		document.documentElement.append(frame);
		signal.addEventListener("abort", () => frame.remove());
	}

	addEventListener("message", ({ source, origin, data }) => {
		if (source !== parent || !toyon.has(origin) || data?.toyon !== "pick")
			return;
		picking?.abort();
		picking = new AbortController();
		if (data.on) startPicking();
		tell("picking", { on: Boolean(data.on) });
	});

	tell("ready");
})();
