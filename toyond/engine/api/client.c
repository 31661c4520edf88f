/* Taking requests: from each toyonctl, and from the front for all browsers. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lib/fd.h"
#include "lib/log.h"
#include "lib/loop.h"
#include "lib/xmalloc.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/token.h"
#include "toyond/engine/chat/mcp.h"
#include "toyond/engine/machine/branded.h"
#include "toyond/engine/machine/remote.h"
#include "toyond/engine/review/landing.h"
#include "toyond/engine/servers/previews.h"

/* Requests that one client may have under way. */
#define REQUESTS_MAX 4096

#define ACCEPT_PAUSE_MS 200

struct client {
	struct chan *chan;
	bool local;
	unsigned requests;
};

struct request {
	uint32_t version;
	const char *token, *method, *path, *body;
	size_t body_len;
	struct strv query;
};

static struct client *front;
static struct event *accepting, *accept_pause;

bool
client_has_front(void)
{
	return front != NULL;
}

void
client_tell_front(struct msg *m)
{
	chan_send(front != NULL ? front->chan : NULL, m);
}

void
client_tell(const struct task *t, struct msg *m)
{
	chan_send(t->client != NULL ? t->client->chan : NULL, m);
}

bool
client_is_local(const struct task *t)
{
	return t->client != NULL && t->client->local;
}

static void
request_progress(struct task *t, const char *line)
{
	landing_note_progress(t, line);
	if (t->client != NULL)
		chan_send_str(t->client->chan, MSG_PROGRESS, t->request, line);
}

static void
request_ended(struct task *t)
{
	if (t->client != NULL)
		t->client->requests--;
}

static const struct listener for_client = { request_progress,
	client_reply_failure, request_ended };

static bool
brings_ticket(const struct request *r)
{
	return strcmp(r->method, "POST") == 0 &&
	    strcmp(r->path, "/session") == 0;
}

/* Returns 0, or the status of a refusal, with *why to be freed. */
static unsigned
admit(const struct client *c, const struct request *r, char **why)
{
	if (r->version != PROTO_VERSION) {
		*why = xstrdup("the daemon that runs is of another version; "
			       "run toyonctl restart");
		return 409;
	}
	if (!token_matches(r->token) && !brings_ticket(r)) {
		*why = xstrdup("the token is not the daemon's; if its file "
			       "was changed, run toyonctl restart");
		return 401;
	}
	if (c->requests >= REQUESTS_MAX) {
		*why = xasprintf("%d requests are under way already",
		    REQUESTS_MAX);
		return 429;
	}
	return 0;
}

static void
begin(struct client *c, uint32_t id, const struct request *r)
{
	struct api_call call = { 0 };
	unsigned refusal;
	struct task *t;
	struct msg m;
	char *why;

	if ((refusal = admit(c, r, &why)) != 0 ||
	    (refusal = api_route(&call, r->method, r->path, &why)) != 0 ||
	    (refusal = api_arguments(&call, &r->query, r->body, r->body_len,
		 &why)) != 0) {
		m = refusal == 405 ? client_wrong_method(r->path, why) :
				     client_refusal(refusal, why);
		m.id = id;
		chan_send(c->chan, &m);
		json_decref(call.args);
		free(why);
		return;
	}

	t = task_new(call.steps, &for_client);
	json_object_update_new(t->args, call.args);
	t->worktree = call.worktree;
	t->client = c;
	t->request = id;
	t->reads_only = strcmp(r->method, "GET") == 0 ||
	    strcmp(r->method, STREAM_METHOD) == 0;
	c->requests++;
}

static bool
handle_request(void *arg, struct msg *m)
{
	struct request r = { .version = msg_get_u32(m) };
	bool fine = true;

	if (r.version == PROTO_VERSION) {
		r.token = msg_get_str(m);
		r.method = msg_get_str(m);
		r.path = msg_get_str(m);
		msg_get_strv(m, &r.query);
		r.body = msg_get_bytes(m, &r.body_len);
		fine = msg_end(m) && r.query.n % 2 == 0;
	}
	if (fine)
		begin(arg, m->id, &r);
	strv_free(&r.query);
	return fine;
}

/* It has an agent's bearer in place of the token, and the front bounds them. */
static bool
handle_mcp(void *arg, struct msg *m)
{
	struct client *c = arg;
	struct task *t;

	if (c->local || (t = mcp_request(m, &for_client)) == NULL)
		return false;

	t->client = c;
	t->request = m->id;
	t->reads_only = true;
	c->requests++;
	return true;
}

/* What changes something is finished, whether or not anyone is left to hear. */
static void
abandon(struct client *c, const struct msg *only)
{
	struct task *t, *next;

	TAILQ_FOREACH_SAFE(t, &tasks, entry, next) {
		if (t->client != c || (only != NULL && t->request != only->id))
			continue;
		c->requests--;
		t->client = NULL;
		if (t->reads_only)
			task_free(t);
		else
			task_wake(&t->client);
	}
}

static bool
handle_abandon(void *arg, struct msg *m)
{
	abandon(arg, m);
	return msg_end(m);
}

static bool
handle_previews(void *arg, struct msg *m)
{
	if (!msg_end(m) || ((struct client *)arg)->local)
		return false;
	previews_meet_front(msg_take_fd(m));
	return true;
}

static bool
handle_port_80(void *arg, struct msg *m)
{
	return !((struct client *)arg)->local && branded_handle_answer(m);
}

static const struct msg_rule from_client[] = {
	{ MSG_REQUEST, MSG_NO_FD, handle_request },
	{ MSG_MCP_REQUEST, MSG_NO_FD, handle_mcp },
	{ MSG_ABANDON, MSG_NO_FD, handle_abandon },
	{ MSG_PREVIEWS, MSG_NEEDS_FD, handle_previews },
	{ MSG_PORT_80, MSG_NO_FD, handle_port_80 },
	{ MSG_NONE },
};

static void
client_closed(void *arg)
{
	struct client *c = arg;

	if (c == front)
		front = NULL;
	abandon(c, NULL);
	chan_free(&c->chan);
	free(c);
}

static struct client *
client_new(int sock, bool local)
{
	struct client *c = xcalloc(1, sizeof(*c));

	c->local = local;
	c->chan = chan_new(sock, local ? "a client" : "the front", from_client,
	    client_closed, c);
	return c;
}

void
client_meet_front(int sock)
{
	front = client_new(sock, false);
	token_tell_front();
	remote_enforce();
	branded_apply();
}

static void
accept_again(int fd, short what, void *arg)
{
	event_add(accepting, NULL);
}

static void
turn_away(int sock)
{
	struct msg m = client_refusal(503, PROTO_CROWDED);

	msg_send(sock, &m);
}

static void
accept_one(int listener, short what, void *arg)
{
	int sock = fd_admit(listener, turn_away);

	if (sock != -1)
		client_new(sock, true);
	else if (errno == EMFILE || errno == ENFILE) {
		event_del(accepting);
		loop_after(accept_pause, ACCEPT_PAUSE_MS);
	}
}

void
client_listen(int listener)
{
	if (fd_nonblock(listener) == -1)
		fatal("cannot use the control socket");
	accepting = loop_watch(listener, EV_READ, accept_one, NULL);
	accept_pause = loop_timer(accept_again, NULL);
}
