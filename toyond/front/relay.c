/* The relay: a client's connection, from one request to the next. */

#include <sys/queue.h>
#include <sys/socket.h>

#include <netinet/in.h>
#include <netinet/tcp.h>

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/loop.h"
#include "lib/pump.h"
#include "lib/xmalloc.h"
#include "toyond/front/flow.h"
#include "toyond/front/own.h"
#include "toyond/front/relay.h"
#include "toyond/front/rewrite.h"
#include "toyond/front/site.h"
#include "toyond/front/upstream.h"

#define RELAYS_MAX 1024

/* Of those, how many may come from one worktree, and from all of them. */
#define INSIDE_EACH_MAX 256
#define INSIDE_MAX 768

/* The engine knows that a preview is in use from being asked for it again. */
#define UPSTREAM_SECONDS 600

enum phase {
	AWAITING, /* a request's head */
	DIALLING, /* a dev server */
	EXCHANGING,
	UPGRADING, /* what was read beyond the two heads is being passed on */
	TUNNELLING,
	CLOSING,
	FINISHED
};

/* What the client is being waited for. */
enum wait {
	WAIT_NOTHING,
	WAIT_REQUEST,
	WAIT_HEAD,
	WAIT_BODY,
	WAIT_ROOM, /* its next requests fill the buffer, and hide its leaving */
	WAIT_GONE, /* it has closed its side, and may or may not still read */
	WAIT_CLOSE
};

static const struct {
	unsigned milliseconds;
	bool renewed; /* by each sign of life */
} patience[] = {
	[WAIT_REQUEST] = { 120000 },
	[WAIT_HEAD] = { 10000 },
	[WAIT_BODY] = { 60000, true },
	[WAIT_ROOM] = { 10000, true },
	[WAIT_GONE] = { 1000, true },
	[WAIT_CLOSE] = { 5000 },
};

struct side {
	int sock;
	struct event *readable, *writable;
};

struct relay {
	TAILQ_ENTRY(relay) entry;
	const struct gate_config *config;
	char *worktree; /* that the client is in, or NULL */
	enum phase phase;
	enum wait wait;
	struct event *timer;

	struct side client, server;
	struct flow request, response;
	bool deaf;	/* the server takes no more of the request */
	bool answering; /* so it is too late for a refusal */
	bool last;	/* the connection ends with this answer */

	struct verdict route; /* that the server is for */
	struct upstream *upstream;
	struct rewrite rewrite;
	time_t connected;
	bool repeatable; /* the request, should an old connection prove dead */
	struct pump *tunnel;
};

static TAILQ_HEAD(, relay) relays = TAILQ_HEAD_INITIALIZER(relays);
static size_t relay_count;

static void advance(int, short, void *);

static void
side_close(struct side *s)
{
	loop_free(&s->readable);
	loop_free(&s->writable);
	fd_close(&s->sock);
}

static void
drop_server(struct relay *r)
{
	upstream_forget(&r->upstream);
	side_close(&r->server);
	flow_free(&r->response);
}

static void
relay_free(void *arg)
{
	struct relay *r = arg;

	pump_free(&r->tunnel);
	drop_server(r);
	side_close(&r->client);
	flow_free(&r->request);
	loop_free(&r->timer);
	TAILQ_REMOVE(&relays, r, entry);
	relay_count--;
	free(r->worktree);
	free(r);
}

/* What follows a refused request cannot be trusted to be the next one. */
static void
refuse(struct relay *r, unsigned status, const char *why)
{
	drop_server(r);
	own_refusal(&r->response.out, status, why);
	r->phase = r->answering ? FINISHED : CLOSING;
}

static bool
has_body(const struct head *h)
{
	return h->framing == FRAMING_CHUNKED || h->length > 0;
}

static void
forward(struct relay *r)
{
	struct head *h = &r->request.head;

	/* A request that is being repeated has been rewritten already. */
	if (r->request.state == FLOW_DONE)
		head_write(h, false, &r->request.out);
	else {
		if (r->route.route == ROUTE_PREVIEW) {
			h->upgrade = head_count(h, "Upgrade") == 1 &&
			    !head_is(h, "Upgrade", "h2c") && !has_body(h);
			rewrite_request(&r->rewrite, h);
		}
		flow_forward(&r->request, false, false);
	}
	r->deaf = false;
	r->phase = EXCHANGING;
}

static void
dialled(void *arg, const struct upstream_answer *answer)
{
	struct relay *r = arg;

	upstream_forget(&r->upstream);
	if (answer->state == PREVIEW_UP) {
		r->server.sock = answer->sock;
		r->rewrite.server_port = answer->port;
		r->connected = time(NULL);
		forward(r);
	} else {
		own_preview_state(&r->response.out, &r->request.head,
		    answer->state, answer->text);
		r->phase = CLOSING;
	}
	advance(-1, 0, r);
}

static void
dial(struct relay *r)
{
	drop_server(r);
	buf_free(&r->request.out);
	r->repeatable = false;
	r->phase = DIALLING;
	r->upstream = upstream_ask(r->route.name, r->worktree,
	    own_is_for_page(&r->request.head), dialled, r);
	if (r->upstream == NULL)
		refuse(r, 503, "the engine is busy or restarting; try again");
}

static void
route_to_preview(struct relay *r)
{
	const struct head *h = &r->request.head;

	if (strcmp(buf_str(&h->target), REWRITE_SCRIPT_PATH) == 0) {
		drop_server(r);
		own_script(&r->response.out, h);
		r->phase = CLOSING;
	} else if (r->server.sock == -1 ||
	    time(NULL) - r->connected > UPSTREAM_SECONDS)
		dial(r);
	else {
		r->repeatable = !has_body(h) &&
		    strcmp(h->method, "POST") != 0 &&
		    strcmp(h->method, "PATCH") != 0;
		forward(r);
	}
}

static void
route_to_site(struct relay *r)
{
	if (r->server.sock == -1)
		r->server.sock = site_connect(r->worktree);
	if (r->server.sock == -1)
		refuse(r, 503, "too many connections; try again");
	else
		forward(r);
}

/* The one place that knows the routes. */
static void
route(struct relay *r)
{
	struct verdict verdict = gate(r->config, &r->request.head);

	if (r->worktree != NULL)
		verdict = gate_inside(verdict, &r->request.head);
	if (verdict.route != r->route.route ||
	    strcmp(verdict.name, r->route.name) != 0)
		drop_server(r);
	r->route = verdict;
	r->repeatable = false;

	if (verdict.route == ROUTE_PREVIEW)
		route_to_preview(r);
	else if (verdict.route == ROUTE_SITE)
		route_to_site(r);
	else
		refuse(r, verdict.status, verdict.why);
}

static void
await_request(struct relay *r)
{
	/* A server has nothing to say between requests but goodbye. */
	if (r->response.ended || r->response.in != NULL)
		drop_server(r);

	flow_pump(&r->request, -1);
	if (r->request.state == FLOW_AT_HEAD)
		route(r);
	else if (r->request.head_size > HEAD_MAX)
		refuse(r, 431, "the request's head is over 32 KB");
	else if (r->request.state == FLOW_BROKEN)
		refuse(r, 400, "this is not a well-formed HTTP request");
	else if (r->request.ended)
		r->phase = FINISHED;
}

static bool
has_passed(const struct flow *f)
{
	return f->state == FLOW_DONE && !flow_has_output(f);
}

static void
begin_answer(struct relay *r)
{
	const struct head *asked = &r->request.head;
	struct head *h = &r->response.head;

	h->upgrade = h->status == 101;
	if (h->upgrade && (!asked->upgrade || head_count(h, "Upgrade") != 1)) {
		refuse(r, 502, "the server changed protocols unasked");
		return;
	}
	if (r->route.route == ROUTE_PREVIEW)
		r->response.tag = rewrite_response(&r->rewrite, h);

	r->answering = true;
	r->repeatable = false;
	r->last = h->status >= 200 &&
	    (!asked->keep_alive || !h->keep_alive || !has_passed(&r->request));
	flow_forward(&r->response, r->last,
	    strcmp(asked->method, "HEAD") == 0 || h->status < 200 ||
		h->status == 204 || h->status == 304);
}

/* Passes on any "100 Continue", and then the answer. */
static void
pass_answer(struct relay *r)
{
	struct flow *f = &r->response;

	while (r->phase == EXCHANGING) {
		if (!flow_pump(f, r->client.sock))
			r->phase = FINISHED;
		else if (f->state == FLOW_AT_HEAD && head_is_plain(&f->head))
			begin_answer(r);
		else if (f->state == FLOW_IDLE && f->ended && r->repeatable)
			dial(r);
		else if (f->state == FLOW_AT_HEAD || f->state == FLOW_BROKEN ||
		    (f->state == FLOW_IDLE && f->ended))
			refuse(r, 502, "the server gave no proper answer");
		else if (!has_passed(f))
			return;
		else if (f->head.upgrade)
			r->phase = UPGRADING;
		else {
			if (f->head.status >= 200)
				r->phase = r->last ? CLOSING : AWAITING;
			r->answering = false;
			flow_next(f);
		}
	}
}

static void
exchange(struct relay *r)
{
	/* A server may answer without reading the body, as with a 401. */
	if (!r->deaf && !flow_pump(&r->request, r->server.sock))
		r->deaf = true;

	if (r->request.state == FLOW_BROKEN)
		refuse(r, 400, "the request's body is malformed or cut short");
	pass_answer(r);

	if (r->phase == AWAITING) {
		flow_next(&r->request);
		r->wait = WAIT_NOTHING;
	}
}

static void
keep_waiting(struct relay *r)
{
}

static void
upgrade(struct relay *r)
{
	flow_spill(&r->request);
	flow_spill(&r->response);
	if (r->deaf || !flow_pump(&r->request, r->server.sock) ||
	    !flow_pump(&r->response, r->client.sock))
		r->phase = FINISHED;
	if (r->phase == FINISHED || flow_has_output(&r->request) ||
	    flow_has_output(&r->response))
		return;

	r->tunnel = pump_new(r->client.sock, r->server.sock, relay_free, r);
	r->client.sock = r->server.sock = -1;
	drop_server(r);
	side_close(&r->client);
	flow_free(&r->request);
	r->phase = TUNNELLING;
}

/* Closing with input unread would reset the connection, and lose the answer. */
static void
linger(struct relay *r)
{
	bool ended = r->request.ended;

	if (r->server.sock != -1)
		drop_server(r);
	flow_free(&r->request);
	r->request.ended = ended;

	if (!flow_pump(&r->response, r->client.sock) ||
	    (!flow_has_output(&r->response) &&
		(ended || shutdown(r->client.sock, SHUT_WR) == -1)))
		r->phase = FINISHED;
}

static enum wait
current_wait(const struct relay *r)
{
	if (r->phase == CLOSING || r->phase == UPGRADING)
		return WAIT_CLOSE;
	if (r->phase == TUNNELLING ||
	    (r->phase == DIALLING && !r->request.ended))
		return WAIT_NOTHING;
	if (r->phase == AWAITING)
		return r->request.state == FLOW_IDLE ? WAIT_REQUEST : WAIT_HEAD;
	if (r->request.ended)
		return WAIT_GONE;
	if (r->request.state == FLOW_IN_BODY)
		return WAIT_BODY;
	return flow_has_room(&r->request) ? WAIT_NOTHING : WAIT_ROOM;
}

static void
set_timer(struct relay *r)
{
	enum wait wait = current_wait(r);

	if (wait == WAIT_NOTHING)
		event_del(r->timer);
	else if (wait != r->wait || patience[wait].renewed)
		loop_after(r->timer, patience[wait].milliseconds);
	r->wait = wait;
}

static void
watch(struct relay *r, struct side *s, bool to_read, bool to_write)
{
	if (!to_read)
		loop_free(&s->readable);
	else if (s->readable == NULL)
		s->readable = loop_watch(s->sock, EV_READ, advance, r);

	if (!to_write)
		loop_free(&s->writable);
	else if (s->writable == NULL)
		s->writable = loop_watch(s->sock, EV_WRITE, advance, r);
}

/* Every event comes here: do all that can be done, then wait for the rest. */
static void
advance(int sock, short what, void *arg)
{
	static void (*const steps[])(struct relay *) = {
		[AWAITING] = await_request,
		[DIALLING] = keep_waiting,
		[EXCHANGING] = exchange,
		[UPGRADING] = upgrade,
		[TUNNELLING] = keep_waiting,
		[CLOSING] = linger,
	};
	struct relay *r = arg;
	enum phase before;

	if (what & EV_READ)
		flow_read(
		    sock == r->client.sock ? &r->request : &r->response, sock);
	do {
		before = r->phase;
		steps[before](r);
	} while (r->phase != before && r->phase != FINISHED);

	if (r->phase == FINISHED) {
		relay_free(r);
		return;
	}
	if (r->client.sock != -1)
		watch(r, &r->client, flow_has_room(&r->request),
		    flow_has_output(&r->response));
	if (r->server.sock != -1)
		watch(r, &r->server, flow_has_room(&r->response),
		    flow_has_output(&r->request) && !r->deaf);
	set_timer(r);
}

static void
timed_out(int fd, short what, void *arg)
{
	struct relay *r = arg;

	if (r->wait == WAIT_HEAD || r->wait == WAIT_BODY)
		refuse(r, 408, "the request came too slowly");
	else
		r->phase = FINISHED;

	if (r->phase == FINISHED)
		relay_free(r);
	else
		advance(-1, 0, r);
}

/* Connections that ask for nothing must not keep out one that does. */
static bool
make_room(void)
{
	struct relay *r;

	if (relay_count < RELAYS_MAX)
		return true;
	TAILQ_FOREACH(r, &relays, entry)
		if (r->phase == AWAITING || r->phase == CLOSING) {
			relay_free(r);
			return true;
		}
	return false;
}

/* Nor may agents keep out the user, or each other. */
static bool
has_had_its_share(const char *worktree)
{
	size_t own = 0, all = 0;
	const struct relay *r;

	TAILQ_FOREACH(r, &relays, entry)
		if (r->worktree != NULL) {
			own += strcmp(r->worktree, worktree) == 0;
			all++;
		}
	return own >= INSIDE_EACH_MAX || all >= INSIDE_MAX;
}

void
relay_serve(int sock, const struct gate_config *config, const char *worktree)
{
	struct relay *r;
	int on = 1;

	if ((worktree != NULL && has_had_its_share(worktree)) || !make_room()) {
		close(sock);
		return;
	}

	r = xcalloc(1, sizeof(*r));
	setsockopt(sock, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
	r->config = config;
	r->rewrite.site_port = (unsigned)config->port;
	xstrset(&r->worktree, worktree);
	r->client.sock = sock;
	r->server.sock = -1;
	r->timer = loop_timer(timed_out, r);
	flow_init(&r->request, HTTP_REQUEST);
	flow_init(&r->response, HTTP_RESPONSE);
	TAILQ_INSERT_TAIL(&relays, r, entry);
	relay_count++;
	advance(sock, EV_READ, r);
}
