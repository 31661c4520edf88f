/* Takes connections from the port, and drops those from outside. */

#include <errno.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/log.h"
#include "lib/loop.h"
#include "lib/xmalloc.h"
#include "toyond/front/listener.h"
#include "toyond/front/relay.h"

#define ACCEPT_PAUSE_MS 100

struct listener {
	int sock;
	const struct gate_config *config;
	struct event *ready, *pause;
};

static void
accept_one(int fd, short what, void *arg)
{
	struct listener *l = arg;
	struct sockaddr_storage peer = { 0 };
	socklen_t len = sizeof(peer);
	int sock = fd_accept(l->sock);

	if (sock == -1) {
		/* The listener stays ready, and would keep the loop busy. */
		if (errno == EMFILE || errno == ENFILE) {
			loop_free(&l->ready);
			loop_after(l->pause, ACCEPT_PAUSE_MS);
		}
	} else if (getpeername(sock, (struct sockaddr *)&peer, &len) == 0 &&
	    gate_admits_peer(&peer))
		relay_serve(sock, l->config, NULL);
	else
		close(sock);
}

static void
start_accepting(int fd, short what, void *arg)
{
	struct listener *l = arg;

	l->ready = loop_watch(l->sock, EV_READ, accept_one, l);
}

void
listener_start(int sock, const struct gate_config *config)
{
	struct listener *l = xcalloc(1, sizeof(*l));

	if (fd_nonblock(sock) == -1)
		fatal("cannot use the listener");
	l->sock = sock;
	l->config = config;
	l->pause = loop_timer(start_accepting, l);
	start_accepting(-1, 0, l);
}
