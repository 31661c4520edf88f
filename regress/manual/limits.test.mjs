// Each limit that the manual states is the one that the code has.

import assert from "node:assert/strict";
import { test } from "node:test";
import { page, prose } from "./pages.mjs";
import { source } from "./source.mjs";

// For each page: a part of a file's path, a constant there, and the page's words
// with N for its value.  Units follow the words, and for time the name too.
const LIMITS = {
	"toyonctl.1": `
		toyonctl/browser PATIENCE_SECONDS no browser comes within N seconds
		engine/ USUAL_SECONDS It works once, within N minutes
		worktree/naming TITLE_MAX a title is cut to N bytes
		lib/ VARIANTS_MAX makes up to N worktrees
		worker/ IDLE_MS nothing has run for N minutes
		op_search QUERY_MAX Find text of up to N bytes
		jobs/search HITS_MAX ends after N matches
		jobs/search HITS_IN_CHAT each with up to N matches
		engine/ REMARK_MAX of up to N KB, goes to the agent
		login/ KEY_MAX API key of up to N KB
		cmd/forward CONNECTIONS_MAX N connections at a time
		jobs/files MATCHES_MAX and N in all are shown
		lib/ EDITED_MAX a file of up to N MB
		cmd/logs USUAL_LINES the last N lines
		worker/ GRACE_MS and N seconds later SIGKILL`,
	"toyon.7": `
		chat/session GRACE_MS has not done so in N seconds
		engine/ IDLE_WITH_AGENT_MS after N idle minutes
		toyond/chat/ WAITING_MAX Up to N messages
		lib/ MESSAGE_MAX of up to N MB each, wait
		engine/ PER_MESSAGE_MAX Up to N files
		lib/ ATTACHMENT_MAX of up to N MB each can be attached
		toyond/chat/ INLINE_MAX up to N MB of them
		toyond/chat/ WHOLE_MAX One over N MB is refused
		lib/ CARD_PLAN_MAX any mode, and holds up to N KB
		toyond/chat/ FIELDS_MAX may ask N at once
		lib/ QUESTION_CHOICES_MAX with N choices each
		jobs/serve LOG_MAX At N MB a log drops
		servers/ UNSEEN_MS They stop after N hours
		servers/ TRIES_MAX N times in all
		lib/ HANDOFF_PIECES_MAX 1 to N pieces
		chat/handoff TITLE_MAX one line of up to N bytes
		chat/handoff TEXT_MAX It holds N KB
		chat/handoff UNANSWERED_MAX may have N waiting
		review/ ATTEMPTS_MAX N tries in all
		sides/hooks FILES_MAX up to N files of
		sides/hooks FILE_SIZE_MAX files of N MB each`,
	"toyon.json.5": `
		project/gather.c FILE_MAX A file holds up to N MB
		engine/ SCHEMA_ITEMS_MAX a list in it N items
		engine/ SCHEMA_TEXT_MAX a string N KB
		project/ TEARDOWN_SECONDS for up to N minutes each
		project/ SERVERS_MAX Up to N servers
		engine/project/ NAME_MAX_LEN a name of up to N letters
		engine/project/ OFFER_MAX may come to N KB
		gather_untracked DEPTH_MAX at most N levels deep`,
	"toyon-policy.5": `
		machine/managed PATIENCE_MS has not answered for N seconds`,
	"toyon-remote.7": `
		engine/ PAIR_SECONDS within N minutes
		front/ PASS_SECONDS lasts N days`,
	"toyond.8": `
		toyond/children STEADY_SECONDS dies again within N seconds
		toyond/children PAUSE_MAX_MS to N seconds
		toyond/children STOP_MS descendants get N seconds
		machine/updates INTERVAL_MS Every N hours
		front/ HEAD_MAX The head is over N KB
		front/ PARTS_MAX over N fields
		front/ RELAYS_MAX When N are open
		front/ INSIDE_EACH_MAX may hold N connections
		front/ INSIDE_MAX all worktrees together N
		walls/ TASKS_LEAST N with their threads
		walls/ TASKS_PER_CORE or N for each core
		toyond/chat/ RPC_LINE_MAX One line of ACP N MB
		toyond/chat/ WRITTEN_MAX in a turn N MB
		toyond/chat/ HEAP_MAX under way N MB
		toyond/chat/ RPC_QUEUE_MAX Input left unread N MB
		toyond/chat/ CHORES_MAX Chores in a turn N
		toyond/chat/ FIRST_ANSWER_S Its first answer N seconds
		toyond/chat/ LATER_ANSWER_S Each later step of its start N seconds
		engine/ CARDS_MAX past the N that a worktree may have open
		toyond/chat/ ASKINGS_MAX over N requests for permission
		egress/ WORKTREE_MAX N connections outward
		egress/ TOTAL_MAX and all together N
		egress/ GIVE_UP_MS A host has N seconds
		engine/ TOLD_MAX told of N refused hosts
		review/ NOTES_MAX gets N notes
		sandboxd/ COMMAND_OUTPUT_MAX up to N MB from one run
		git/ GIT_BRIEF_SECONDS may take N seconds
		git/ GIT_BULK_SECONDS or N minutes
		git/ GH_SECONDS gets N minutes
		lib/ HOME_DEFAULT_PORT N by default`,
	"toyon-api.7": `
		engine/api/ TEXT_MAX One holds up to N KB
		engine/api/ REQUESTS_MAX N requests are under way
		jobs/ FOLDERS_MAX Over N are a refusal
		jobs/base_files FOUND_MAX N at most
		chat/attachment NAME_LEN_MAX of up to N bytes, goes in the query
		engine/ UPLOADS_MAX a day; N may wait
		engine/ CHOICE_MAX Each name has at most N bytes
		toyond/chat/ ITEMS_MAX holds the first N
		worker/ TERMINALS_MAX A worktree has at most N
		worker/ VIEWERS_MAX lets N clients attach
		op_terminals SIZE_LIMIT at most to N each way
		review/ PATCH_IN_JSON_MAX null past N MB
		git/ ADDED_MAX the first N paths
		review/ PAGE_USUAL holds N items
		review/ PAGE_MAX says otherwise, up to N
		jobs/ ANSWER_LINE_MAX over N bytes
		git/ BLOB_MAX changed file, up to N MB
		review/ WORDS_MAX a query, has at most N bytes
		review/ COMMENTS_MAX of which N may wait
		review/ FIELD_MAX of up to N KB each
		engine/walls/ KEPT_MAX the last N hosts
		engine/walls/ RULES_MAX at most N of each
		front/ SOCKETS_MAX There may be N sockets
		front/ STREAMS_EACH_MAX with N streams each
		front/ STREAMS_MAX and N in all
		front/ FRAMES_MESSAGE_MAX A message holds at most N MB
		engine/api/ BEHIND_MAX more than N MB unread
		toyond/chat/ OUTPUT_MAX output over N KB
		toyond/chat/ DIFFS_MAX diffs over N KB
		land/check OUTPUT_KEPT the last N KB of its output
		toyond/chat/ TODO_MAX up to N items
		front/ CALLS_MAX N requests from that worktree`,
};

const SIZES = { KB: 1024, MB: 1024 ** 2 };
const SECONDS = { seconds: 1, minutes: 60, hours: 3600, days: 86400 };
const FACTORS = { ...SIZES, DAY: SECONDS.days };
const WORDS = "zero one two three four five six seven eight nine ten".split(
	" ",
);

function constant(place, name) {
	const found = [
		...source(new RegExp(`(?=.*${place}).*\\.[ch]$`)).matchAll(
			new RegExp(`^#define ${name}\\s+([^/\\n]+)`, "gm"),
		),
	];

	assert.equal(found.length, 1, `definitions of ${name} in ${place}`);
	return found[0][1]
		.match(/\w+/g)
		.reduce((value, word) => value * (FACTORS[word] ?? Number(word)), 1);
}

function spellings(value, name, words) {
	const [, unit] = /N (?:idle )?(\w+)/.exec(words) ?? [];
	const perSecond = name.endsWith("_MS") ? 1000 : 1;
	const n = value / perSecond / (SIZES[unit] ?? SECONDS[unit] ?? 1);

	return [n, n.toLocaleString("en-US"), WORDS[n] ?? n].map((number) =>
		words.replace(/\bN\b/, number),
	);
}

for (const [name, rows] of Object.entries(LIMITS))
	test(name, () => {
		const text = prose(page(name));
		const says = (words) =>
			new RegExp(`(?<![\\d,])${words}(?!,?\\d)`).test(text);
		const untrue = rows
			.trim()
			.split("\n")
			.map((row) => /(\S+) (\S+) (.*)/.exec(row))
			.map(([, place, key, words]) =>
				spellings(constant(place, key), key, words),
			)
			.filter((ways) => !ways.some(says));

		assert.deepEqual(
			untrue.map(([words]) => words),
			[],
		);
	});
