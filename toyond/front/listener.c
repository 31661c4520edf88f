/* Takes connections from the ports, and drops those from outside. */

#include <sys/stat.h>

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/log.h"
#include "lib/loop.h"
#include "toyond/front/engine.h"
#include "toyond/front/listener.h"
#include "toyond/front/relay.h"
#include "toyond/front/socket.h"

#define ACCEPT_PAUSE_MS 100
#define FAMILIES 2

static struct listener {
	int sock; /* or -1 */
	struct event *ready, *pause;
} usual[FAMILIES], branded[FAMILIES];

static struct gate_config *config;

/* What it has sent is read, as closing on that would reset the connection. */
static void
turn_away(int sock)
{
	static const char reply[] =
	    "HTTP/1.1 503 Service Unavailable\r\n"
	    "Content-Type: application/json\r\nConnection: close\r\n\r\n"
	    "{\"error\":\"" PROTO_CROWDED "\"}";
	char request[16 * KB];

	send(sock, reply, strlen(reply), MSG_NOSIGNAL);
	shutdown(sock, SHUT_WR);
	recv(sock, request, sizeof(request), 0);
}

static void
accept_one(int fd, short what, void *arg)
{
	struct listener *l = arg;
	struct sockaddr_storage peer = { 0 };
	socklen_t len = sizeof(peer);
	int sock = fd_admit(l->sock, turn_away);

	if (sock == -1) {
		/* The listener stays ready, and would keep the loop busy. */
		if (errno == EMFILE || errno == ENFILE) {
			loop_free(&l->ready);
			loop_after(l->pause, ACCEPT_PAUSE_MS);
		}
	} else if (getpeername(sock, (struct sockaddr *)&peer, &len) == 0 &&
	    gate_admits_peer(&peer))
		relay_serve(sock, config, NULL);
	else
		close(sock);
}

static void
start_accepting(int fd, short what, void *arg)
{
	struct listener *l = arg;

	if (l->sock != -1 && l->ready == NULL)
		l->ready = loop_watch(l->sock, EV_READ, accept_one, l);
}

static void
adopt(struct listener *l, int fd)
{
	struct stat st;

	if (fstat(fd, &st) == -1 || fd_nonblock(fd) == -1)
		fatal("cannot use the listener");
	l->sock = S_ISSOCK(st.st_mode) ? fd : -1;
	l->pause = loop_timer(start_accepting, l);
}

/* The sockets stay bound, as the right to bind them may have been given up. */
static void
close_port_80(void)
{
	config->port_80 = false;
	for (size_t i = 0; i < FAMILIES; i++) {
		loop_free(&branded[i].ready);
		event_del(branded[i].pause);
		shutdown(branded[i].sock, SHUT_RD);
	}
	relay_close_port(80);
	socket_close_port(80);
}

/* Both addresses or neither: a browser takes them for one origin. */
static bool
open_port_80(void)
{
	for (size_t i = 0; i < FAMILIES; i++) {
		if (branded[i].sock != -1 &&
		    listen(branded[i].sock, SOMAXCONN) == -1)
			return false;
		start_accepting(-1, 0, &branded[i]);
	}
	return branded[0].sock != -1;
}

void
listener_init(struct gate_config *own)
{
	config = own;
	for (int i = 0; i < FAMILIES; i++) {
		adopt(&usual[i], PROTO_PORT_FD + i);
		adopt(&branded[i], PROTO_PORT_80_FD + i);
	}
}

void
listener_start(void)
{
	for (size_t i = 0; i < FAMILIES; i++)
		start_accepting(-1, 0, &usual[i]);
}

bool
listener_handle_port_80(void *arg, struct msg *m)
{
	struct msg answer = msg_new(MSG_PORT_80, m->id);
	bool wanted = msg_get_bool(m);

	if (!msg_end(m))
		return false;
	if (wanted && open_port_80())
		config->port_80 = true;
	else
		close_port_80();

	msg_put_bool(&answer, config->port_80);
	engine_tell(&answer);
	return true;
}
