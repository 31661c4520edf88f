// Toyon as a new user gets it, in clean Debian 12 roots: from the package, from
// a clone, and in the image.  Only building has the machine's network.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { nodeModules, obj, root } from "../lib/paths.mjs";
import { finished, run, succeeded, until } from "../lib/process.mjs";
import { build } from "./dockerfile.mjs";
import { debootstrap, layer, prepared } from "./roots.mjs";

const APT =
	"DEBIAN_FRONTEND=noninteractive apt-get -qq --no-install-recommends";
const AS_ANN = `setpriv --reuid=ann --regid=ann --init-groups env HOME=/home/ann`;
const NAME = "toyon.example.test";

const debian = await debootstrap("bookworm");
const stages = await build(`${obj}/share/toyon/image`, {
	"debian:12-slim": debian,
});
const deb = `${stages.build.root[0]}/toyon.deb`;

// The main job, with the scripted agent.
async function withJob(below) {
	const next = layer(below);

	await next.add(`${root}/regress/fixtures`, "/opt/regress/fixtures");
	await next.add(nodeModules, "/opt/regress/node_modules");
	await next.add(`${root}/regress/install/job.sh`, "/opt/regress/job.sh");
	return next;
}

const doJob = (place) =>
	place.sh(`${AS_ANN} /opt/regress/job.sh`, { offline: true });

test("the package installs, does the main job, and goes again", async () => {
	const place = await withJob(debian);

	await place.add(deb, "/tmp/toyon.deb");
	await place.sh(`apt-get -qq update; ${APT} install /tmp/toyon.deb
		useradd -m ann`);

	// Before Node comes, whose libraries could hide a gap in Depends.
	await place.sh(
		`${AS_ANN} TOYON_PREFETCH=off sh -ec 'cd; git init -q empty
		toyon exec $(toyon new --project empty) -- true; toyon uninstall -y'`,
		{
			offline: true,
		},
	);
	await place.sh(`${APT} install nodejs npm`);
	await doJob(place);

	// The system unit's own command, in the bare environment that it would get.
	assert.match(
		await place.sh(
			`unit=/usr/lib/systemd/system/toyond@.service
			eval "env -i PATH=$PATH $(sed -n 's/%i/ann/; s/!//; s/^ExecStart=//p' $unit) &"
			until ${AS_ANN} toyon status 2>/dev/null; do kill -0 $!; sleep 0.1; done
			${AS_ANN} toyon doctor
			node -e 'fetch("http://127.0.0.1").then((r) => console.log(r.status))'`,
			{ offline: true },
		),
		/\n200$/,
	);

	assert.match(
		await place.sh(`${AS_ANN} toyon uninstall -y`, { offline: true }),
		/sudo apt remove toyon/,
	);
	assert.equal(
		await place.sh(`${APT} purge toyon >/dev/null
			find /etc /usr /home/ann -name '*toyon*' ! -path '*/.git/*'`),
		"",
	);
});

test("lintian finds no error in it, and warns of nothing", async () => {
	const said = await run(["lintian", "--fail-on", "error,warning", deb]);

	succeeded(said, "lintian");
});

test("an AppArmor that restricts user namespaces gets the profile", async () => {
	const place = layer(await debootstrap("trixie", "--include=apparmor"));

	await place.add(deb, "/tmp/toyon.deb");
	assert.equal(
		await place.sh(
			`dpkg-deb -x /tmp/toyon.deb /; dpkg-deb -e /tmp/toyon.deb /tmp/scripts
			/tmp/scripts/postinst configure
			apparmor_parser --skip-kernel-load --skip-cache /etc/apparmor.d/toyon
			apparmor_parser --names /etc/apparmor.d/toyon`,
			{ offline: true },
		),
		"toyon",
	);
});

// The user builds it, by way of make deb, which is thereby shown to need no root.
test("make install from a clone does the main job, with the clone gone", async () => {
	const place = await withJob(
		await prepared(debian, `apt-get -qq update; ${APT} install git make`),
	);

	await place.add(`${root}/.git`, "/srv/toyon.git");
	await place.sh(`useradd -m ann; chown -R ann /srv/toyon.git
		${AS_ANN} git clone -q file:///srv/toyon.git /tmp/toyon; cd /tmp/toyon
		regress/setup.sh deb; ${AS_ANN} make -j"$(nproc)" deb; make install
		cd; rm -r /tmp/toyon /srv/toyon.git`);
	await doJob(place);

	await place.sh("toyonctl uninstall -y", { offline: true });
	assert.equal(await place.sh("find /usr/local -name '*toyon*'"), "");
});

// As an engine would: the entry point is process 1, and the volume lasts.
async function container(place, env) {
	const child = place.start(stages.image.entry, { env, offline: true });
	const ended = finished(child);
	const pid = await until(() =>
		fs
			.readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, "utf8")
			.trim(),
	);
	const enter = ["nsenter", "-t", pid, "-m", "-n", "-p", "env", "-i"];
	const exec = async (...argv) =>
		succeeded(
			await run([...enter, "PATH=/usr/local/bin:/usr/bin", ...argv]),
			argv.join(" "),
		);

	await until(() => fs.existsSync(`/proc/${pid}/root/run/toyon-ready`));
	return { pid, exec, ended };
}

test("the image serves its name through the forwarder, as an ordinary user", async (t) => {
	const place = await withJob(stages.image.root);
	const env = { TOYON_REMOTE: NAME, TOYON_GIT_NAME: "Ann Example" };
	let c = await container(place, env);
	const toyon = (...args) => c.exec("toyon-entry", "toyonctl", ...args);
	const get = (route, host, proto, ...more) =>
		c.exec(
			...["curl", "-s", "-w", "\n%{http_code}", "-H", `Host: ${host}`, ...more],
			...["-H", `X-Forwarded-Proto: ${proto}`],
			`http://127.0.0.1:${stages.image.port}${route}`,
		);
	const stop = async () => {
		process.kill(c.pid, "SIGTERM");
		succeeded(await c.ended, "the entry point");
	};

	t.after(() => run(["kill", "-KILL", c.pid]));
	await toyon("doctor");
	assert.match(await get("/", NAME, "https"), /\n200$/);
	assert.match(await get("/", NAME, "http"), /\n403$/);
	assert.match(await get("/", "other.example.test", "https"), /\n403$/);
	assert.match(await get("/api/v1/status", NAME, "https"), /\n401$/);

	const users = await c.exec("ps", "-eo", "user,comm");
	assert.match(users, /^toyon +toyond$/m);
	assert.match(users, /^nobody +socat$/m);
	assert.doesNotMatch(users, /^root +(toyon(?!-entry)|socat)/m);

	const listening = fs.readFileSync(`/proc/${c.pid}/net/tcp`, "utf8");
	assert.deepEqual(listening.match(/ (?!0100007F)\w{8}:\w{4}(?= \S+ 0A )/g), [
		" 00000000:1F90",
	]);

	const { url } = JSON.parse(await toyon("pair", "--json"));
	const [, ticket] = url.match(`^https://${NAME}/#ticket=(\\w+)`);
	const trade = ["--json", JSON.stringify({ ticket })];
	assert.match(await get("/api/v1/session", NAME, "https", ...trade), /\n200$/);

	await c.exec("toyon-entry", "/opt/regress/job.sh");
	await stop();

	c = await container(place, env);
	assert.equal(JSON.parse(await toyon("ls", "--json")).length, 1);
	await stop();

	const unnamed = place.start(stages.image.entry, { offline: true });
	assert.match((await finished(unnamed)).stderr, /set TOYON_REMOTE/);
});
