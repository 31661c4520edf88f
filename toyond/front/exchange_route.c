/* Putting a request through the gate, and sending it on its way. */

#include <sys/socket.h>

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/front/cookie.h"
#include "toyond/front/exchange.h"
#include "toyond/front/own.h"
#include "toyond/front/site.h"
#include "toyond/front/socket.h"
#include "toyond/front/upstream.h"

/* The engine knows that a preview is in use from being asked for it again. */
#define UPSTREAM_SECONDS 600

static bool
has_body(const struct head *h)
{
	return h->framing == FRAMING_CHUNKED || h->length > 0;
}

static bool
may_upgrade(const struct head *h)
{
	return head_count(h, "Upgrade") == 1 && h->minor == 1 &&
	    head_lists(h, "Connection", "Upgrade") &&
	    !head_lists(h, "Upgrade", "h2c") && !has_body(h);
}

static bool
is_idempotent(const char *method)
{
	return text_is_among(method,
	    ARGV("GET", "HEAD", "OPTIONS", "PUT", "DELETE", "TRACE",
		"PROPFIND"));
}

static void
forward(struct exchange *x)
{
	struct head *h = &x->request.head;

	/* A request that is being repeated has been rewritten already. */
	if (x->request.state == FLOW_DONE)
		head_write(h, false, &x->request.out);
	else {
		if (x->route.route == ROUTE_PREVIEW) {
			h->upgrade = may_upgrade(h);
			head_remove_options(h);
			x->rewrite.port_80 = x->config->port_80;
			x->rewrite.remote = x->route.remote ?
			    &x->config->remote :
			    NULL;
			rewrite_request(&x->rewrite, h);
		}
		flow_forward(&x->request, false, false);
	}
	x->deaf = false;
	x->phase = EXCHANGING;
}

static bool
is_probe(const struct exchange *x)
{
	return x->rewrite.detour.to != 0 &&
	    strcmp(buf_str(&x->request.head.target), DETOUR_PROBE_PATH) == 0;
}

static void
dialled(void *arg, const struct upstream_answer *answer)
{
	struct exchange *x = arg;

	upstream_forget(&x->upstream);
	if (is_probe(x)) {
		x->server.sock = answer->sock;
		exchange_drop_server(x);
		own_probe(&x->response.out, &x->request.head, answer->state);
		x->phase = CLOSING;
	} else if (answer->state == PREVIEW_UP) {
		x->server.sock = answer->sock;
		x->rewrite.server_port = answer->port;
		x->rewrite.by_number = answer->by_number;
		x->connected = time(NULL);
		forward(x);
	} else {
		own_preview_state(&x->response.out, &x->request.head,
		    answer->state, answer->text);
		x->phase = CLOSING;
	}
	x->changed(x->arg);
}

void
exchange_dial(struct exchange *x)
{
	exchange_drop_server(x);
	buf_free(&x->request.out);
	x->repeatable = false;
	x->phase = DIALLING;
	x->upstream = upstream_ask(x->route.name, x->rewrite.detour.to,
	    x->worktree,
	    x->rewrite.detour.to != 0 ? is_probe(x) :
					own_is_for_page(&x->request.head),
	    dialled, x);
	if (x->upstream == NULL)
		exchange_refuse(x, 503,
		    "the engine is busy or restarting; try again");
}

/* Returns false if the request is to go no further. */
static bool
count_hop(struct head *h)
{
	const char *field = head_get(h, "Max-Forwards"), *fault;
	long long hops;
	char *fewer;

	if (field == NULL ||
	    !text_is_among(h->method, ARGV("OPTIONS", "TRACE")))
		return true;
	if ((hops = strtonum(field, 0, LLONG_MAX, &fault)) == 0)
		return fault != NULL;

	fewer = xasprintf("%lld", hops - 1);
	head_remove(h, "Max-Forwards");
	head_add(h, "Max-Forwards", fewer);
	free(fewer);
	return true;
}

/* Anyone can link to a lent port, and the browser then sends the cookie. */
static bool
is_link_from_elsewhere(const struct head *h)
{
	return head_is(h, "Sec-Fetch-Mode", "navigate") &&
	    !head_is(h, "Sec-Fetch-Site", "same-origin");
}

static void
route_to_preview(struct exchange *x)
{
	struct head *h = &x->request.head;
	struct detour detour = detour_take(&h->target);

	if (detour.to != x->rewrite.detour.to)
		exchange_drop_server(x);
	x->rewrite.detour = detour;

	if (detour.to != 0 && is_link_from_elsewhere(h))
		exchange_refuse(x, 403,
		    "only a preview's own page may ask for another port");
	else if (!count_hop(h))
		exchange_refuse(x, 501,
		    "the relay only passes such requests on");
	else if (strcmp(buf_str(&h->target), REWRITE_SCRIPT_PATH) == 0) {
		exchange_drop_server(x);
		own_script(&x->response.out, h);
		x->phase = CLOSING;
	} else if (x->server.sock == -1 || is_probe(x) ||
	    time(NULL) - x->connected > UPSTREAM_SECONDS)
		exchange_dial(x);
	else {
		x->repeatable = !has_body(h) && is_idempotent(h->method);
		forward(x);
	}
}

static void
route_to_site(struct exchange *x)
{
	if (x->server.sock == -1)
		x->server.sock = site_connect(x->worktree);
	if (x->server.sock == -1)
		exchange_refuse(x, 503, "too many connections; try again");
	else
		forward(x);
}

/* The connection leaves the relay, for good. */
static void
route_to_socket(struct exchange *x)
{
	const char *why;
	unsigned refusal = socket_admit(&x->request.head, &why);

	if (refusal != 0)
		exchange_refuse(x, refusal, why);
	else if (x->request.in_parsed < x->request.in_len)
		exchange_refuse(x, 400, "send no frame before the answer");
	else {
		socket_serve(x->client.sock, &x->request.head, x->route.remote);
		x->client.sock = -1;
		x->phase = FINISHED;
	}
}

static void
route_to_entry(struct exchange *x)
{
	char *cookie = cookie_new_mark(x->config, x->route.port);

	own_entry(&x->response.out, &x->request.head, cookie);
	x->phase = CLOSING;
	free(cookie);
}

/* The one place that knows the routes. */
void
exchange_route(struct exchange *x)
{
	struct verdict verdict = x->worktree != NULL ?
	    gate_inside(x->config, &x->request.head) :
	    gate(x->config, &x->request.head);

	if (verdict.route != x->route.route ||
	    strcmp(verdict.name, x->route.name) != 0)
		exchange_drop_server(x);
	x->route = verdict;
	x->repeatable = false;

	if (verdict.route == ROUTE_PREVIEW)
		route_to_preview(x);
	else if (verdict.route == ROUTE_SITE &&
	    socket_is_wanted(&x->request.head))
		route_to_socket(x);
	else if (verdict.route == ROUTE_SITE)
		route_to_site(x);
	else if (verdict.route == ROUTE_ENTRY)
		route_to_entry(x);
	else
		exchange_refuse(x, verdict.status, verdict.why);
}
