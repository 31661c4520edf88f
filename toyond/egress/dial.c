/*
 * The steps of a dial: look the host up, drop the addresses that its grant does
 * not reach, and try the rest in turn.  With a proxy, the last step gives way
 * to three: look the proxy up, try its addresses, and ask it for a tunnel.
 */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lib/fd.h"
#include "lib/loop.h"
#include "lib/xmalloc.h"
#include "toyond/egress/dial.h"
#include "toyond/egress/machine.h"
#include "toyond/egress/proxy.h"
#include "toyond/egress/resolver.h"

#define NEXT_ADDRESS_MS 4000 /* time for TCP to try three times */
#define GIVE_UP_MS 30000

struct dial {
	const struct target *target;
	void (*done)(void *, const struct dial_result *);
	void *arg;

	bool proxied;
	struct proxy proxy;
	struct buf reply; /* the proxy's */

	struct lookup *lookup;
	struct addresses addresses;
	size_t tried;

	int sock;
	struct event *ready;
	struct event *timer;
	char *why;
};

static void try_next(struct dial *, int error);

static void
succeed(struct dial *dial)
{
	struct dial_result result = { .sock = dial->sock };

	loop_free(&dial->ready);
	dial->sock = -1;
	dial->done(dial->arg, &result);
}

static void
refuse(struct dial *dial, const char *why)
{
	dial->done(dial->arg, &(struct dial_result){ -1, true, why });
}

PRINTF_LIKE(2, 3) static void fail(struct dial *dial, const char *format, ...)
{
	XFORMAT(&dial->why, format);
	dial->done(dial->arg, &(struct dial_result){ -1, false, dial->why });
}

static void
on_tunnel_reply(int sock, short what, void *arg)
{
	struct dial *dial = arg;
	int status = proxy_read_reply(sock, &dial->reply);

	if (status == -1)
		fail(dial, "the upstream proxy gave no proper answer");
	else if (status / 100 == 2)
		succeed(dial);
	else if (status != 0)
		fail(dial, "the upstream proxy answered %d", status);
}

/* By name, since a proxy's own rules are about names. */
static void
ask_for_tunnel(struct dial *dial)
{
	char *request = proxy_request(&dial->proxy, dial->target->host,
	    dial->target->port);
	size_t len = strlen(request);
	bool sent = send(dial->sock, request, len, 0) == (ssize_t)len;

	free(request);
	if (!sent) {
		fail(dial, "the upstream proxy did not take the request");
		return;
	}
	dial->tried = dial->addresses.n;
	loop_free(&dial->ready);
	dial->ready = loop_watch(dial->sock, EV_READ, on_tunnel_reply, dial);
	loop_after(dial->timer, GIVE_UP_MS);
}

static void
on_connected(int sock, short what, void *arg)
{
	struct dial *dial = arg;
	int error;
	socklen_t len = sizeof(error);

	if (getsockopt(sock, SOL_SOCKET, SO_ERROR, &error, &len) == -1)
		error = errno;
	if (error != 0)
		try_next(dial, error);
	else if (dial->proxied)
		ask_for_tunnel(dial);
	else
		succeed(dial);
}

static void
on_timeout(int fd, short what, void *arg)
{
	try_next(arg, ETIMEDOUT);
}

static int
start_connecting(const struct in6_addr *address, unsigned port)
{
	struct sockaddr_storage to;
	socklen_t len = address_to_socket(address, port, &to);
	int sock = socket(to.ss_family, SOCK_STREAM, 0);

	if (sock != -1 &&
	    (fd_nonblock(sock) == -1 ||
		(connect(sock, (struct sockaddr *)&to, len) == -1 &&
		    errno != EINPROGRESS)))
		fd_close(&sock);
	return sock;
}

/* Error is what ended the attempt before. */
static void
try_next(struct dial *dial, int error)
{
	unsigned port = dial->proxied ? dial->proxy.port : dial->target->port;

	loop_free(&dial->ready);
	fd_close(&dial->sock);
	while (dial->sock == -1 && dial->tried < dial->addresses.n) {
		dial->sock = start_connecting(&dial->addresses.v[dial->tried++],
		    port);
		if (dial->sock == -1)
			error = errno;
	}

	if (dial->sock == -1) {
		fail(dial, "%s%s", dial->proxied ? "the upstream proxy: " : "",
		    strerror(error));
		return;
	}
	dial->ready = loop_watch(dial->sock, EV_WRITE, on_connected, dial);
	loop_after(dial->timer,
	    dial->tried < dial->addresses.n ? NEXT_ADDRESS_MS : GIVE_UP_MS);
}

static void
on_proxy_found(void *arg, const struct addresses *found)
{
	struct dial *dial = arg;

	dial->lookup = NULL;
	dial->addresses = *found;
	if (found->n == 0)
		fail(dial, "the upstream proxy's name was not found");
	else
		try_next(dial, 0);
}

static void
find_proxy(struct dial *dial)
{
	dial->lookup = resolver_lookup(dial->proxy.host, on_proxy_found, dial);
}

/* Keeps those that the grant reaches.  Returns why one was not, or NULL. */
static const char *
sift(struct dial *dial, const struct addresses *found)
{
	const struct target *target = dial->target;
	struct addresses *kept = &dial->addresses;
	const char *barred = NULL;

	for (size_t i = 0; i < found->n; i++) {
		const struct in6_addr *address = &found->v[i];
		const char *why = grant_bars(target->grant, address,
		    target->port, machine_owns(address));

		if (why != NULL) {
			barred = why;
			continue;
		}
		kept->v[kept->n++] = *address;

		/* 127.0.0.1 and ::1 may have different servers. */
		if (IN6_ARE_ADDR_EQUAL(address, &target->address)) {
			kept->v[kept->n - 1] = kept->v[0];
			kept->v[0] = *address;
		}
	}
	return barred;
}

static void
on_host_found(void *arg, const struct addresses *found)
{
	struct dial *dial = arg;
	const char *barred = sift(dial, found);

	dial->lookup = NULL;
	if (dial->proxied && found->n == 0)
		barred = grant_bars_unseen(dial->target->grant,
		    dial->target->host, dial->target->port);

	/* A proxy picks the address, so there all of them must pass. */
	if (barred != NULL && (dial->proxied || dial->addresses.n == 0))
		refuse(dial, barred);
	else if (dial->proxied)
		find_proxy(dial);
	else if (found->n == 0)
		fail(dial, "the machine's resolver did not find it");
	else
		try_next(dial, 0);
}

static void
on_unfit_proxy(int fd, short what, void *arg)
{
	fail(arg, "the upstream proxy's URL must be http://HOST:PORT");
}

struct dial *
dial_start(const struct target *target,
    void (*done)(void *, const struct dial_result *), void *arg)
{
	struct dial *dial = xcalloc(1, sizeof(*dial));

	*dial = (struct dial){ target, done, arg, .sock = -1 };
	dial->proxied = proxy_find(target->host, target->port, &dial->proxy);
	if (dial->proxied && dial->proxy.host == NULL) {
		dial->timer = loop_timer(on_unfit_proxy, dial);
		loop_after(dial->timer, 0);
		return dial;
	}

	/* Behind a proxy, look up only a host that could be refused for it. */
	dial->timer = loop_timer(on_timeout, dial);
	if (dial->proxied && target->grant == GRANT_EXACT &&
	    !grant_is_own_port(target->port))
		find_proxy(dial);
	else
		dial->lookup = resolver_lookup(target->host, on_host_found,
		    dial);
	return dial;
}

void
dial_free(struct dial **dial)
{
	if (*dial == NULL)
		return;
	resolver_forget(&(*dial)->lookup);
	loop_free(&(*dial)->ready);
	loop_free(&(*dial)->timer);
	fd_close(&(*dial)->sock);
	proxy_free(&(*dial)->proxy);
	buf_free(&(*dial)->reply);
	free((*dial)->why);
	free(*dial);
	*dial = NULL;
}
