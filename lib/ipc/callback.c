/* The port to which a browser comes back at the end of a login. */

#include <sys/socket.h>

#include <netinet/in.h>

#include <stdlib.h>

#include "lib/fd.h"
#include "lib/ipc/callback.h"
#include "lib/ipc/msg.h"
#include "lib/loop.h"
#include "lib/port.h"
#include "lib/pump.h"
#include "lib/xmalloc.h"

#define CONNECTIONS_MAX 32

static struct {
	unsigned port;
	int door;
	size_t connections;
} callback;

static int
connect_inside(void)
{
	struct msg m = msg_new(MSG_CONNECT, 0);
	int sock;

	msg_put_str(&m, "");
	msg_put_u32(&m, callback.port);
	if (!msg_send(callback.door, &m) || !msg_receive(callback.door, &m))
		return -1;
	sock = msg_take_fd(&m);
	msg_free(&m);
	if (!loop_can_watch(sock) || fd_nonblock(sock) == -1)
		fd_close(&sock);
	return sock;
}

static void
finished(void *pump)
{
	pump_free(pump);
	free(pump);
	callback.connections--;
}

static void
accept_one(int listener, short what, void *arg)
{
	int outer = fd_accept(listener), inner;
	struct pump **pump;

	if (outer == -1 || callback.connections == CONNECTIONS_MAX ||
	    (inner = connect_inside()) == -1) {
		pump_reset(&outer);
		return;
	}
	pump = xcalloc(1, sizeof(struct pump *));
	*pump = pump_new(outer, inner, finished, pump);
	callback.connections++;
}

int
callback_listen(unsigned port)
{
	int sock = port_bind(AF_INET, port);

	if (sock == -1 || fd_nonblock(sock) == -1 ||
	    listen(sock, CONNECTIONS_MAX) == -1)
		fd_close(&sock);
	return sock;
}

void
callback_serve(int listener, unsigned port, int door)
{
	callback.port = port;
	callback.door = door;
	loop_watch(listener, EV_READ, accept_one, NULL);
	loop_run();
}
