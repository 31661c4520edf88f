/*
 * A whole engine with two worktrees, and a script of what the processes that it
 * cannot trust say to it: the front, a chat, a worker and egress.
 */

#include <sys/stat.h>

#include <sodium.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/terms/home.h"
#include "lib/terms/policy.h"
#include "lib/terms/spec.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "regress/fuzz/peers.h"
#include "toyond/engine/chat/card.h"
#include "toyond/engine/worktree/worktree.h"
#include "toyond/roles/roles.h"

#define TOKEN "70ce70ce70ce70ce70ce70ce70ce70ce70ce70ce70ce70ce70ce70ce70ce70ce"
#define CHATS_MAX 8
#define MCP_ID 900

static struct peer parent, front, previews, policyd, sandboxd, egress;
static struct peer chats[CHATS_MAX], doors[DOOR_KINDS];
static size_t chat_count;
static unsigned char bearer_hash[crypto_generichash_BYTES];

/* Whether any request so far has had the token. */
static bool user_spoke;

/* A worker's file or folder would be fatal to a loop that waited for it. */
static void
ensure_stream(struct peer *p, struct msg *m)
{
	struct stat st;

	if (m->type == MSG_AGENT_STREAM ||
	    (m->type == MSG_PREVIEW && m->fd != -1) ||
	    (m->type == MSG_STREAM_BEGUN && !msg_get_bool(m)))
		ENSURE(fstat(m->fd, &st) == 0 &&
		    (S_ISSOCK(st.st_mode) || S_ISFIFO(st.st_mode)));
}

static void
be_chat(struct peer *p, struct msg *m)
{
	ensure_stream(p, m);
	ENSURE(user_spoke || m->type != MSG_CARD_ANSWER);
	if (m->type == MSG_MCP_BEARER)
		crypto_generichash(bearer_hash, sizeof(bearer_hash),
		    (const unsigned char *)msg_get_str(m), BEARER_LEN, NULL, 0);
	if (m->type == MSG_CHAT_FLUSH)
		peer_sayf(p, "DONE %u\tu0", m->id);
}

static void
be_parent(struct peer *p, struct msg *m)
{
	if (m->type == MSG_CHAT_SPAWN && chat_count < CHATS_MAX) {
		chats[chat_count].hear = be_chat;
		peer_take(&chats[chat_count++], msg_take_fd(m));
	}
}

static void
be_front(struct peer *p, struct msg *m)
{
	const char *type, *body;
	uint32_t status;
	json_t *value;
	size_t len;

	ensure_stream(p, m);

	/* What a chat says to its own agent is its own affair. */
	if (m->type != MSG_REPLY || m->id == MCP_ID)
		return;
	status = msg_get_u32(m);
	type = msg_get_str(m);
	body = msg_get_bytes(m, &len);

	/* The front would hang up on an offset or a length that no file has. */
	ENSURE(msg_get_u64(m) <= INT64_MAX && msg_get_u64(m) <= INT64_MAX);
	ENSURE(status >= 200 && status < 600);
	ENSURE(user_spoke || (status >= 400 && strstr(body, TOKEN) == NULL));
	ENSURE(fuzz_is_harmless(type, strlen(type), ""));

	value = json_loadb(body, len, JSON_DECODE_ANY, NULL);
	ENSURE(value != NULL || m->fd != -1 || strcmp(type, REPLY_JSON) != 0);
	json_decref(value);
}

static void
be_policyd(struct peer *p, struct msg *m)
{
	struct msg answer = msg_new(MSG_POLICY, m->id);

	policy_put(&answer, &(struct policy){ 0 });
	chan_send(p->chan, &answer);
}

/* The dispatcher would end an engine that sent it an unfit worktree. */
static void
be_sandboxd(struct peer *p, struct msg *m)
{
	struct spec spec = { 0 };
	const char *job = "";

	if (m->type == MSG_SANDBOX_OPEN || m->type == MSG_JOB ||
	    m->type == MSG_SANDBOX_UPDATE) {
		spec_get(m, &spec);
		ENSURE(!m->bad);
		fuzz_ensure_rules(&spec.hosts);
		spec_free(&spec);
	}
	if (m->type == MSG_JOB)
		job = msg_get_str(m);
	if (m->type == MSG_SANDBOX_OPEN) {
		msg_get_u32(m);
		peer_take(&doors[msg_get_below(m, DOOR_KINDS)], msg_take_fd(m));
	}

	if (strcmp(job, "serve") == 0)
		peer_sayf(p, "PROGRESS %u\tsstarted", m->id);
	else if (*job == '\0' ||
	    strstr("survey install hooks sync create teardown remove", job))
		peer_sayf(p, "DONE %u\tu0", m->id);
	else
		peer_sayf(p, "FAILED %u\tsno job runs here", m->id);
}

static void
introduce(enum role role, struct peer *p,
    void (*hear)(struct peer *, struct msg *))
{
	struct msg m = msg_new(MSG_PEER, 0);

	p->hear = hear;
	m.fd = peer_connect(p);
	msg_put_u32(&m, role);
	chan_send(parent.chan, &m);
}

static void
add_worktree(struct project *p, const char *id)
{
	struct worktree *w = worktree_new(p, id, "claude", NULL, MODE_ASK);

	xstrset(&w->id, id);
	xstrset(&w->branch, id);
	memset(w->secret, *id, SECRET_LEN);
	w->phase = PHASE_READY;
	ENSURE(worktree_save(w) == NULL && chat_wake(w) == 0);
}

static void
start(void)
{
	char *path = home_path("token");
	struct msg m = msg_new(MSG_PREVIEWS, 0);
	struct project *p;
	json_t *plain = json_object();
	struct strv remarks = { 0 };
	const char *why;

	ENSURE(file_replace(path, TOKEN, TOKEN_LEN, 0600) == 0);
	parent.hear = be_parent;
	peer_start(engine_main, &parent);
	introduce(ROLE_POLICYD, &policyd, be_policyd);
	introduce(ROLE_SANDBOXD, &sandboxd, be_sandboxd);
	introduce(ROLE_EGRESS, &egress, NULL);
	introduce(ROLE_FRONT, &front, be_front);
	previews.hear = ensure_stream;
	m.fd = peer_connect(&previews);
	chan_send(front.chan, &m);

	ENSURE((p = project_open("/app", "/app/.git", "main", &why)) != NULL);
	ENSURE(settings_read(plain,
		   &(struct settings_file){ "", "{\"run\":{\"web\":\"x\"}}" },
		   &remarks) == NULL);
	settings_from_json(&p->settings, plain);
	add_worktree(p, "one");
	add_worktree(p, "two");
	json_decref(plain);
	free(path);
}

/* "METHOD PATH BODY", where $CARD in the path is the oldest card. */
static void
request(char *line)
{
	const struct card *c = TAILQ_FIRST(&cards);
	const char *method = fuzz_cut(&line, " ");
	char *path = fuzz_cut(&line, " ");
	const char *before = fuzz_cut(&path, "$CARD");

	user_spoke = true;
	peer_sayf(&front, "REQUEST 7\tu%d\ts" TOKEN "\ts%s\ts%s%s%s\tu0\ts%s",
	    PROTO_VERSION, method, before,
	    *path != '\0' && c != NULL ? c->id : "", path, line);
}

static void
post_to_mcp(const char *body)
{
	struct msg m = msg_new(MSG_MCP_REQUEST, MCP_ID);

	msg_put_bytes(&m, bearer_hash, sizeof(bearer_hash));
	for (const char *const *field = ARGV("one", "POST", "", body);
	     *field != NULL; field++)
		msg_put_str(&m, *field);
	chan_send(front.chan, &m);
}

static void
play(char *line)
{
	const struct {
		const char *name;
		struct peer *peer;
	} speakers[] = { { "front", &front }, { "previews", &previews },
		{ "egress", &egress }, { "chat", &chats[0] },
		{ "other", &chats[1] }, { "run", &doors[DOOR_RUN] },
		{ "worker", &doors[DOOR_SERVICES] } };
	const char *name = fuzz_cut(&line, " ");

	if (strcmp(name, "user") == 0)
		request(line);
	if (strcmp(name, "mcp") == 0)
		post_to_mcp(line);
	if (strcmp(name, "wait") == 0)
		peer_pass_time();
	for (size_t i = 0; i < nitems(speakers); i++) {
		if (strcmp(speakers[i].name, name) != 0)
			continue;
		if (strcmp(line, "dies") == 0)
			chan_free(&speakers[i].peer->chan);
		else
			peer_say(speakers[i].peer, line);
	}
}

FUZZ_FORKED(engine)
{
	const struct worktree *w;
	size_t count = 0;

	start();
	for (peer_settle(); *data != '\0'; peer_settle())
		play(fuzz_cut(&data, "\n"));

	/* Only the user starts work, or changes a mode. */
	TAILQ_FOREACH(w, &worktrees, entry) {
		json_t *shown = worktree_to_json(w);

		ENSURE(shown != NULL);
		ENSURE(user_spoke || (w->mode == MODE_ASK && ++count <= 2));
		json_decref(shown);
	}
	ENSURE(sandboxd.chan != NULL && parent.chan != NULL);
}
