/*
 * A whole chat process, with a script for its agent, its user and its worker.
 * The script's first line is "AGENT MODE MODEL SESSION".  The lines that begin
 * with = are then the transcript that it finds.
 */

#include <sys/socket.h>

#include <fcntl.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/json.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "regress/fuzz/peers.h"
#include "toyond/roles/roles.h"

#define BEARER \
	"b3a7e7b3a7e7b3a7e7b3a7e7b3a7e7b3a7e7b3a7e7b3a7e7b3a7e7b3a7e7b3a7"
#define MCP_ID 900

static struct peer engine, worker;
static int agent[3] = { -1, -1, -1 }, transcript;
static unsigned mode, mcp_unanswered;
static json_int_t agent_asked;
static struct buf heard;
static char *ticket, *card_kind;

static void
start_agent(void)
{
	struct msg m;
	int pair[2];

	peer_sayf(&engine, "MCP_BEARER 0\ts" BEARER);
	for (uint32_t i = 0; i < nitems(agent); i++) {
		ENSURE(fd_socketpair(pair) == 0);
		m = msg_new(MSG_AGENT_STREAM, 0);
		agent[i] = pair[0];
		m.fd = pair[1];
		msg_put_u32(&m, i);
		chan_send(engine.chan, &m);
	}
	m = msg_new(MSG_AGENT_STARTED, 0);
	m.fd = peer_connect(&worker);
	msg_put_u32(&m, mode);
	msg_put_bool(&m, false);
	msg_put_str(&m, "Do not push.");
	chan_send(engine.chan, &m);
}

static void
end_agent(bool failure, bool again)
{
	if (agent[0] == -1)
		return;
	for (size_t i = 0; i < nitems(agent); i++)
		fd_close(&agent[i]);
	buf_free(&heard);
	peer_sayf(&engine, "AGENT_ENDED 0\tsit ended\tu%d\tu%d", failure,
	    again);
}

/* The engine would end a chat that sent it anything else. */
static void
take_card(struct msg *m)
{
	struct strv options = { 0 };
	const char *text;
	json_t *detail;

	xstrset(&ticket, msg_get_id(m));
	xstrset(&card_kind, msg_get_str(m));
	text = msg_get_str(m);
	msg_get_strv(m, &options);
	detail = json_loads(msg_get_str(m), 0, NULL);
	ENSURE(msg_end(m) && json_is_object(detail));
	ENSURE(fuzz_is_utf8(text, strlen(text)));
	ENSURE((options.n > 0) == (strcmp(card_kind, "question") == 0));
	json_decref(detail);
	strv_free(&options);
}

static void
take_offer(struct msg *m)
{
	json_t *value;

	msg_get_str(m);
	ENSURE((value = json_loads(msg_get_str(m), 0, NULL)) != NULL);
	json_decref(value);
}

static void
take_mcp_reply(struct msg *m)
{
	struct strv results = { 0 };
	json_t *body;

	msg_get_strv(m, &results);
	ENSURE(mcp_unanswered-- > 0 && results.n > 0);
	if (strcmp(results.v[0], "202") != 0) {
		ENSURE(results.n == 2);
		body = json_loads(results.v[1], 0, NULL);
		ENSURE(json_object_get(body, "id") != NULL ||
		    json_object_get(body, "error") != NULL);
		ENSURE((json_object_get(body, "result") == NULL) !=
		    (json_object_get(body, "error") == NULL));
		json_decref(body);
	}
	strv_free(&results);
}

static void
be_engine(struct peer *p, struct msg *m)
{
	if (m->type == MSG_AGENT_WANTED)
		start_agent();
	else if (m->type == MSG_AGENT_UNWANTED)
		end_agent(false, false);
	else if (m->type == MSG_CHECKPOINT_WANTED)
		chan_send_empty(p->chan, MSG_CHECKPOINT_DONE, m->id);
	else if (m->type == MSG_CHAT_FILE_WANTED)
		chan_send_empty(p->chan, MSG_CHAT_FILE, 0);
	else if (m->type == MSG_TOOL_WORKTREES || m->type == MSG_TOOL_HANDOFF)
		peer_sayf(p, "TOOL_RESULT %u\tu0\tsdone", m->id);
	else if (m->type == MSG_CARD_RAISE)
		take_card(m);
	else if (m->type == MSG_CHAT_OFFER)
		take_offer(m);
	else if (m->type == MSG_DONE && m->id == MCP_ID)
		take_mcp_reply(m);
}

/* Each line is one message of JSON-RPC. */
static void
hear_agent_input(void)
{
	char *end;

	peer_drain(agent[0], &heard);
	while ((end = strchr(buf_str(&heard), '\n')) != NULL) {
		size_t len = (size_t)(end + 1 - heard.data);
		json_t *m = json_loadb(heard.data, len, 0, NULL);
		json_t *id = json_object_get(m, "id");
		bool calls = json_get_string(m, "method") != NULL;

		ENSURE(json_get_string(m, "jsonrpc") != NULL);
		ENSURE(calls ? json_is_object(json_object_get(m, "params")) :
			       id != NULL && json_object_size(m) == 3);
		if (calls && id != NULL)
			agent_asked = json_integer_value(id);
		json_decref(m);
		buf_drop(&heard, len);
	}
}

/* $ID stands for that of the last call to the agent. */
static void
speak_as_agent(int stream, char *line)
{
	struct buf text = { 0 };

	buf_adds(&text, fuzz_cut(&line, "$ID"));
	if (*line != '\0')
		buf_addf(&text, "%lld%s", agent_asked, line);
	buf_adds(&text, "\n");
	send(agent[stream], text.data, text.len, MSG_DONTWAIT);
	buf_free(&text);
}

/* Only what the real engine could send. */
static void
speak_as_user(const char *verb, char *rest)
{
	json_t *fields = json_loads(rest, 0, NULL);
	bool has_text = json_get_string(fields, "text") != NULL &&
	    json_object_get(fields, "type") == NULL &&
	    json_object_get(fields, "seq") == NULL && !strchr(rest, '\t');

	json_decref(fields);
	if (strcmp(verb, "send") == 0 && has_text)
		peer_sayf(&engine, "CHAT_SEND 1\ts%s", rest);
	else if (strcmp(verb, "note") == 0 && has_text)
		peer_sayf(&engine, "CHAT_ROW 0\tscontext\ts%s", rest);
	else if (strcmp(verb, "cancel") == 0)
		peer_sayf(&engine, "CHAT_CANCEL 2");
	else if (strcmp(verb, "mode") == 0)
		peer_sayf(&engine, "CHAT_MODE 0\tu%u",
		    mode = (unsigned char)*rest % MODE_COUNT);
	else if (strcmp(verb, "nocard") == 0 && ticket != NULL)
		peer_sayf(&engine, "CARD_REFUSED 0\ts%s\tstoo many", ticket);
	else if (strcmp(verb, "answer") == 0 && ticket != NULL &&
	    strchr(rest, '\t') == NULL) {
		const char *option = fuzz_cut(&rest, " ");

		peer_sayf(&engine,
		    "CARD_ANSWER 3\tsc\ts%s\ts%s\tsMay I?\ts%s\ts%s", ticket,
		    card_kind, option, rest);
	}
}

static void
post(char *rest)
{
	struct msg m = msg_new(MSG_MCP_HTTP, MCP_ID);

	msg_put_str(&m, fuzz_cut(&rest, " "));
	msg_put_str(&m, fuzz_cut(&rest, " "));
	msg_put_str(&m, rest);
	mcp_unanswered++;
	chan_send(engine.chan, &m);
}

static void
play(char *line)
{
	const char *verb = *line != '{' ? fuzz_cut(&line, " ") : "out";

	if (strcmp(verb, "out") == 0 || strcmp(verb, "err") == 0)
		speak_as_agent(*verb == 'o' ? 1 : 2, line);
	else if (strcmp(verb, "worker") == 0)
		peer_say(&worker, line);
	else if (strcmp(verb, "mcp") == 0)
		post(line);
	else if (strcmp(verb, "exit") == 0)
		end_agent(*line == 'f', *line == 'a');
	else if (strcmp(verb, "mute") == 0)
		shutdown(agent[1], SHUT_WR);
	else if (strcmp(verb, "wait") == 0)
		peer_pass_time();
	else
		speak_as_user(verb, line);
}

static void
open_chat(char *head, const struct buf *found)
{
	struct msg m = msg_new(MSG_CHAT_OPEN, 0);
	char *text = text_repair(head, strlen(head)), *rest = text;

	transcript = fd_memory_file();
	ENSURE(fcntl(transcript, F_SETFL, O_APPEND) == 0 &&
	    file_write_fd(transcript, buf_str(found), found->len) == 0);
	m.fd = dup(transcript);
	msg_put_str(&m, fuzz_cut(&rest, " "));
	msg_put_str(&m, "/w/files");
	mode = (unsigned char)*fuzz_cut(&rest, " ") % MODE_COUNT;
	msg_put_u32(&m, mode);
	msg_put_str(&m, fuzz_cut(&rest, " "));
	msg_put_str(&m, "");
	msg_put_str(&m, rest);
	msg_put_list(&m, NULL);
	chan_send(engine.chan, &m);
	free(text);
}

/* Whole lines stay, and each new one is an event with the next number. */
static void
check_transcript(const struct buf *found)
{
	const char *last = memrchr(buf_str(found), '\n', found->len);
	size_t kept = last != NULL ? (size_t)(last + 1 - found->data) : 0;
	struct buf all = { 0 };
	json_int_t seq = 0;
	char *rest;

	ENSURE(lseek(transcript, 0, SEEK_SET) == 0 &&
	    file_read_fd(transcript, &all, 16 * MB) == 0 && all.len >= kept);
	ENSURE(memcmp(buf_str(&all), buf_str(found), kept) == 0);
	if (strcmp(buf_str(&all), buf_str(found)) == 0)
		kept = all.len;

	for (rest = (char *)buf_str(&all) + kept; *rest != '\0';) {
		json_t *event = json_loads(fuzz_cut(&rest, "\n"), 0, NULL);
		json_int_t next = json_integer_value(json_object_get(event,
		    "seq"));

		ENSURE(json_get_string(event, "type") != NULL);
		ENSURE(next > 0 && (seq == 0 || next == seq + 1));
		seq = next;
		json_decref(event);
	}
	buf_free(&all);
}

static void
run_chat(char *script)
{
	char *head = fuzz_cut(&script, "\n");
	struct buf found = { 0 };

	while (*script == '=') {
		const char *line = fuzz_cut(&script, "\n") + 1;

		buf_addf(&found, "%s%s", line,
		    text_ends(line, "~") ? "" : "\n");
	}
	engine.hear = be_engine;
	peer_start(chat_main, &engine);
	open_chat(head, &found);

	for (peer_settle(); *script != '\0'; peer_settle()) {
		hear_agent_input();
		play(fuzz_cut(&script, "\n"));
	}
	hear_agent_input();
	ENSURE(engine.chan != NULL && mcp_unanswered == 0);
	check_transcript(&found);
	buf_free(&found);
}

FUZZ_FORKED(acp)
{
	run_chat(data);
}

FUZZ_FORKED(mcp)
{
	run_chat(data);
}

FUZZ_FORKED(transcript)
{
	run_chat(data);
}
