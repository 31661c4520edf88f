// usage: node registry.mjs PORT FOLDER
// Serves the folder's files from memory, on loopback, and says when it does.

import fs from "node:fs";
import http from "node:http";

const [port, folder] = process.argv.slice(2);
const files = new Map(
	fs
		.readdirSync(folder)
		.map((name) => [`/${name}`, fs.readFileSync(`${folder}/${name}`)]),
);

http
	.createServer(({ url }, reply) => {
		reply.statusCode = files.has(url) ? 200 : 404;
		reply.end(files.get(url));
	})
	.listen(Number(port), "127.0.0.1", () => console.log("ready"));
