/* Passing a connection's requests, and their answers. */

#include <sys/socket.h>

#include <stdlib.h>
#include <string.h>

#include "lib/fd.h"
#include "lib/loop.h"
#include "lib/pump.h"
#include "lib/xmalloc.h"
#include "toyond/front/bearer.h"
#include "toyond/front/cookie.h"
#include "toyond/front/exchange.h"
#include "toyond/front/own.h"
#include "toyond/front/upstream.h"

#define COOKIE_PATH "/api/v1/previews/cookie"

static void
side_close(struct side *s)
{
	loop_free(&s->readable);
	loop_free(&s->writable);
	fd_close(&s->sock);
}

void
exchange_drop_server(struct exchange *x)
{
	upstream_forget(&x->upstream);
	side_close(&x->server);
	flow_free(&x->response);
}

/* What follows a refused request cannot be trusted to be the next one. */
void
exchange_refuse(struct exchange *x, unsigned status, const char *why)
{
	exchange_drop_server(x);
	own_refusal(&x->response.out, &x->request.head, status, why);
	x->phase = x->answering ? FINISHED : CLOSING;
}

static void
await_request(struct exchange *x)
{
	/* A server has nothing to say between requests but goodbye. */
	if (x->response.ended || x->response.in != NULL)
		exchange_drop_server(x);

	flow_pump(&x->request, -1);
	if (x->request.state == FLOW_AT_HEAD) {
		head_shorten_target(&x->request.head);
		exchange_route(x);
	} else if (x->request.head_size > HEAD_MAX &&
	    x->request.head.target.len > HEAD_MAX / 2)
		exchange_refuse(x, 414, "the URL is too long");
	else if (x->request.head_size > HEAD_MAX)
		exchange_refuse(x, 431, "the request's head is over 32 KB");
	else if (x->request.state == FLOW_BROKEN)
		exchange_refuse(x, 400,
		    "this is not a well-formed HTTP request");
	else if (x->request.ended)
		x->phase = FINISHED;
}

static bool
has_passed(const struct flow *f)
{
	return f->state == FLOW_DONE && !flow_has_output(f);
}

/* The token is checked again, as it may have been replaced meanwhile. */
static void
grant_previews(struct exchange *x)
{
	const struct head *asked = &x->request.head;
	const char *field = head_get(asked, "Authorization");
	const char *space = field != NULL ? strchr(field, ' ') : NULL;
	char *cookie;

	if (x->response.head.status != 200 ||
	    strcmp(buf_str(&asked->target), COOKIE_PATH) != 0 ||
	    space == NULL || !bearer_is_token(space + 1))
		return;
	cookie = cookie_new_pass(x->config);
	head_add(&x->response.head, "Set-Cookie", cookie);
	free(cookie);
}

static void
begin_answer(struct exchange *x)
{
	const struct head *asked = &x->request.head;
	struct head *h = &x->response.head;

	h->upgrade = h->status == 101;
	if (h->upgrade && (!asked->upgrade || head_count(h, "Upgrade") != 1)) {
		exchange_refuse(x, 502, "the server changed protocols unasked");
		return;
	}
	if (h->status < 200 && asked->minor == 0) {
		flow_next(&x->response);
		return;
	}
	if (h->status < 200 || h->status == 204 ||
	    (asked->minor == 0 && h->framing == FRAMING_CHUNKED))
		h->framing = FRAMING_UNSTATED;
	if (h->status >= 200)
		head_add_date(h);

	/* Before ours are added, so that it cannot take those away. */
	head_remove_options(h);
	if (x->route.route == ROUTE_PREVIEW)
		x->response.tag = rewrite_response(&x->rewrite, h,
		    &x->response.unpack);
	else if (x->route.remote)
		grant_previews(x);

	x->answering = true;
	x->repeatable = false;
	x->last = h->status >= 200 &&
	    (!asked->keep_alive || !h->keep_alive || !has_passed(&x->request));
	flow_forward(&x->response, x->last,
	    strcmp(asked->method, "HEAD") == 0 || h->status < 200 ||
		h->status == 204 || h->status == 304);
}

/* Passes on any "100 Continue", and then the answer. */
static void
pass_answer(struct exchange *x)
{
	struct flow *f = &x->response;

	while (x->phase == EXCHANGING) {
		if (!flow_pump(f, x->client.sock))
			x->phase = FINISHED;
		else if (f->state == FLOW_AT_HEAD && head_is_plain(&f->head))
			begin_answer(x);
		else if (f->state == FLOW_IDLE && f->ended && x->repeatable)
			exchange_dial(x);
		else if (f->state == FLOW_AT_HEAD || f->state == FLOW_BROKEN ||
		    (f->state == FLOW_IDLE && f->ended))
			exchange_refuse(x, 502,
			    "the server gave no proper answer");
		else if (!has_passed(f))
			return;
		else if (f->head.upgrade)
			x->phase = UPGRADING;
		else {
			if (f->head.status >= 200)
				x->phase = x->last ? CLOSING : AWAITING;
			x->answering = false;
			flow_next(f);
		}
	}
}

static void
pass_both_ways(struct exchange *x)
{
	/* A server may answer without reading the body, as with a 401. */
	if (!x->deaf && !flow_pump(&x->request, x->server.sock))
		x->deaf = true;

	if (x->request.state == FLOW_BROKEN)
		exchange_refuse(x, 400,
		    "the request's body is malformed or cut short");
	pass_answer(x);

	if (x->phase == AWAITING) {
		flow_next(&x->request);
		x->answered++;
	}
}

static void
tunnel_ended(void *arg)
{
	struct exchange *x = arg;

	x->phase = FINISHED;
	x->changed(x->arg);
}

static void
upgrade(struct exchange *x)
{
	flow_spill(&x->request);
	flow_spill(&x->response);
	if (x->deaf || !flow_pump(&x->request, x->server.sock) ||
	    !flow_pump(&x->response, x->client.sock))
		x->phase = FINISHED;
	if (x->phase == FINISHED || flow_has_output(&x->request) ||
	    flow_has_output(&x->response))
		return;

	x->tunnel = pump_new(x->client.sock, x->server.sock, tunnel_ended, x);
	x->client.sock = x->server.sock = -1;
	exchange_drop_server(x);
	side_close(&x->client);
	flow_free(&x->request);
	x->phase = TUNNELLING;
}

/* Closing with input unread would reset the connection, and lose the answer. */
static void
linger(struct exchange *x)
{
	bool ended = x->request.ended;

	if (x->server.sock != -1)
		exchange_drop_server(x);
	flow_free(&x->request);
	x->request.ended = ended;

	if (!flow_pump(&x->response, x->client.sock) ||
	    (!flow_has_output(&x->response) &&
		(ended || shutdown(x->client.sock, SHUT_WR) == -1)))
		x->phase = FINISHED;
}

void
exchange_advance(struct exchange *x)
{
	static void (*const steps[FINISHED + 1])(struct exchange *) = {
		[AWAITING] = await_request,
		[EXCHANGING] = pass_both_ways,
		[UPGRADING] = upgrade,
		[CLOSING] = linger,
	};
	enum phase before = FINISHED;

	while (x->phase != before && steps[x->phase] != NULL) {
		before = x->phase;
		steps[before](x);
	}
}

void
exchange_init(struct exchange *x, int sock, const struct gate_config *config,
    const char *worktree)
{
	*x = (struct exchange){ .config = config,
		.client.sock = sock,
		.server.sock = -1,
		.rewrite.site_port = (unsigned)config->port };
	xstrset(&x->worktree, worktree);
	flow_init(&x->request, HTTP_REQUEST);
	flow_init(&x->response, HTTP_RESPONSE);
}

void
exchange_free(struct exchange *x)
{
	pump_free(&x->tunnel);
	exchange_drop_server(x);
	side_close(&x->client);
	flow_free(&x->request);
	free(x->worktree);
}
