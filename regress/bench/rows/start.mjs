// From the command to the API's first answer, with state from an earlier start.

import { alternate, report, withMachines } from "../measure.mjs";
import { serveOpencode, serveToyon } from "../peers.mjs";

async function startTime(serve, m) {
	const start = performance.now();
	const server = await serve(m);
	const took = performance.now() - start;

	await server.stop();
	return took;
}

await withMachines(async (ours, theirs) => {
	report({
		work: "start to first answer",
		unit: "ms",
		peer: "opencode serve",
		target: { better: 30 },
		...(await alternate({
			ours: () => startTime(serveToyon, ours),
			theirs: () => startTime(serveOpencode, theirs),
		})),
	});
});
