/* The relay's connections: what each waits for, how long, and how many. */

#include <sys/queue.h>
#include <sys/socket.h>

#include <netinet/in.h>
#include <netinet/tcp.h>

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/loop.h"
#include "lib/port.h"
#include "lib/xmalloc.h"
#include "toyond/front/exchange.h"
#include "toyond/front/relay.h"

#define READS_PER_TURN 8
#define RELAYS_MAX 1024

/* Of those, how many may come from one worktree, and from all of them. */
#define INSIDE_EACH_MAX 256
#define INSIDE_MAX 768

/* What the client is being waited for. */
enum awaited {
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

struct relay {
	TAILQ_ENTRY(relay) entry;
	struct exchange exchange;
	unsigned port; /* of ours, unless it came from a worktree */
	enum awaited wait;
	struct event *timer;
};

/* The one that has been quiet for longest comes first. */
static TAILQ_HEAD(, relay) relays = TAILQ_HEAD_INITIALIZER(relays);
static size_t relay_count;

static void advance(int, short, void *);

static void
relay_free(struct relay *r)
{
	exchange_free(&r->exchange);
	loop_free(&r->timer);
	TAILQ_REMOVE(&relays, r, entry);
	relay_count--;
	free(r);
}

static enum awaited
current_wait(const struct exchange *x)
{
	if (x->phase == CLOSING || x->phase == UPGRADING)
		return WAIT_CLOSE;
	if (x->phase == TUNNELLING ||
	    (x->phase == DIALLING && !x->request.ended))
		return WAIT_NOTHING;
	if (x->phase == AWAITING)
		return x->request.state == FLOW_IDLE ? WAIT_REQUEST : WAIT_HEAD;
	if (x->request.ended)
		return WAIT_GONE;
	if (x->request.state == FLOW_IN_BODY)
		return WAIT_BODY;
	return flow_has_room(&x->request) ? WAIT_NOTHING : WAIT_ROOM;
}

static void
set_timer(struct relay *r)
{
	enum awaited wait = current_wait(&r->exchange);

	if (wait == WAIT_NOTHING)
		event_del(r->timer);
	else if (wait != r->wait || patience[wait].renewed)
		loop_after(r->timer, patience[wait].milliseconds);
	r->wait = wait;
}

static void
watch(struct relay *r, struct side *s, bool to_read, bool to_write)
{
	loop_watch_if(to_read, &s->readable, s->sock, EV_READ, advance, r);
	loop_watch_if(to_write, &s->writable, s->sock, EV_WRITE, advance, r);
}

/* A large body moves faster while it is in the processor's cache. */
static void
take_input(struct exchange *x, int sock)
{
	struct flow *f = sock == x->client.sock ? &x->request : &x->response;
	bool more = true;

	for (int i = 0; i < READS_PER_TURN && more; i++) {
		more = flow_read(f, sock);
		exchange_advance(x);
		more = more && x->phase == EXCHANGING &&
		    f->state == FLOW_IN_BODY && flow_has_room(f);
	}
}

/* Every event comes here: do all that can be done, then wait for the rest. */
static void
advance(int sock, short what, void *arg)
{
	struct relay *r = arg;
	struct exchange *x = &r->exchange;
	unsigned answered = x->answered;

	if (what & EV_READ)
		take_input(x, sock);
	else
		exchange_advance(x);
	if (x->phase == FINISHED) {
		relay_free(r);
		return;
	}

	TAILQ_REMOVE(&relays, r, entry);
	TAILQ_INSERT_TAIL(&relays, r, entry);
	if (x->client.sock != -1)
		watch(r, &x->client, flow_has_room(&x->request),
		    flow_has_output(&x->response));
	if (x->server.sock != -1)
		watch(r, &x->server, flow_has_room(&x->response),
		    flow_has_output(&x->request) && !x->deaf);

	/* Each request has its own time. */
	if (x->answered != answered)
		r->wait = WAIT_NOTHING;
	set_timer(r);
}

static void
changed(void *arg)
{
	advance(-1, 0, arg);
}

static void
timed_out(int fd, short what, void *arg)
{
	struct relay *r = arg;

	if (r->wait == WAIT_HEAD || r->wait == WAIT_BODY)
		exchange_refuse(&r->exchange, 408,
		    "the request came too slowly");
	else
		r->exchange.phase = FINISHED;
	changed(r);
}

static bool
waits_for_client(const struct relay *r)
{
	return r->wait != WAIT_NOTHING ||
	    flow_has_output(&r->exchange.response);
}

static bool
is_preview(const struct relay *r)
{
	return r->exchange.route.route == ROUTE_PREVIEW;
}

static bool
drop_quietest(bool (*may_go)(const struct relay *))
{
	struct relay *r;

	TAILQ_FOREACH(r, &relays, entry)
		if (may_go(r)) {
			relay_free(r);
			return true;
		}
	return false;
}

/* Neither slow clients nor a dev server that never answers may keep one out. */
static bool
make_room(void)
{
	return relay_count < RELAYS_MAX || drop_quietest(waits_for_client) ||
	    drop_quietest(is_preview);
}

/* Nor may agents keep out anyone: none takes more than it leaves. */
static bool
has_had_its_share(const char *worktree)
{
	size_t own = 0, all = 0;
	const struct relay *r;

	TAILQ_FOREACH(r, &relays, entry)
		if (r->exchange.worktree != NULL) {
			own += strcmp(r->exchange.worktree, worktree) == 0;
			all++;
		}
	return own >= INSIDE_EACH_MAX || own + all >= INSIDE_MAX;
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
	exchange_init(&r->exchange, sock, config, worktree);
	r->port = worktree == NULL ? port_of(sock) : 0;
	r->exchange.changed = changed;
	r->exchange.arg = r;
	r->timer = loop_timer(timed_out, r);
	TAILQ_INSERT_TAIL(&relays, r, entry);
	relay_count++;
	advance(sock, EV_READ, r);
}

void
relay_close_port(unsigned port)
{
	struct relay *r, *next;

	TAILQ_FOREACH_SAFE(r, &relays, entry, next)
		if (r->port == port)
			relay_free(r);
}

void
relay_revoke(bool (*is_void)(const struct verdict *, const void *),
    const void *arg)
{
	struct relay *r, *next;

	TAILQ_FOREACH_SAFE(r, &relays, entry, next)
		if (is_void(&r->exchange.route, arg))
			relay_free(r);
}
