// A dev server with a small app that has a router, for the preview's tests.  It
// fails to start while the file "broken" exists.

import fs from "node:fs";
import http from "node:http";

const GOODS = ["Espresso cups", "Pour-over kettle", "Burr grinder", "Filters"];

const PAGE = `<!doctype html><html lang="en"><head><title>Shop</title>
<meta name="viewport" content="width=device-width">
<style>
body { margin: 0; padding: 32px; min-height: 3000px; font: 15px/1.5 system-ui }
nav { display: flex; gap: 16px }
ul { display: grid; grid-template-columns: repeat(auto-fill, minmax(220px, 1fr));
	gap: 16px; padding: 0; list-style: none }
li { padding: 96px 16px 16px; border-radius: 12px; background: #f3ede4 }
</style></head><body>
<nav><a href="/cart" id="cart">Cart</a><a href="/about">About</a>
<a href="http://other.localhost:1/">Elsewhere</a></nav>
<h1></h1>
<input aria-label="Search" placeholder="Search"> <button id="buy">Buy</button>
<ul>${GOODS.map((name) => `<li>${name}</li>`).join("")}</ul>
<script>
const draw = () => { document.querySelector("h1").textContent = "At " + location.pathname };
cart.onclick = (event) => {
	event.preventDefault();
	history.pushState({}, "", "/cart?items=2");
	draw();
};
buy.__svelte_meta = { loc: { file: "src/lib/BuyButton.svelte", line: 14 } };
if (location.pathname === "/autofocus") {
	document.querySelector("input").focus();
	history.replaceState(null, "", "/focused");
}
// With this it passes for an app that updates itself.
if (location.pathname !== "/plain") new EventSource("/").close();
onpopstate = draw;
draw();
</script></body></html>`;

if (fs.existsSync("broken")) throw new Error(fs.readFileSync("broken", "utf8"));

http
	.createServer((_, reply) =>
		reply.writeHead(200, { "content-type": "text/html" }).end(PAGE),
	)
	.listen(process.env.PORT, () => console.log("The shop is open"));
