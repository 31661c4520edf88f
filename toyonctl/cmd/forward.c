/* forward: a worktree's port on the machine's loopback. */

#include <sys/socket.h>

#include <netinet/in.h>
#include <netinet/tcp.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lib/fd.h"
#include "lib/log.h"
#include "lib/loop.h"
#include "lib/port.h"
#include "lib/pump.h"
#include "lib/xmalloc.h"
#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

/* Each takes two descriptors, of the 1,024 that a program is usually given. */
#define CONNECTIONS_MAX 480

static const struct args *given;
static unsigned inner_port;
static size_t connections;

static unsigned
read_port(const char *text, unsigned least)
{
	const char *wrong;
	unsigned port = (unsigned)strtonum(text, least, 65535, &wrong);

	if (wrong != NULL)
		args_refuse(given, "\"%s\" is not a port", text);
	return port;
}

static void
finished(void *pump)
{
	pump_free(pump);
	free(pump);
	connections--;
}

static int
connect_inside(void)
{
	struct request request = api_worktree(given, "POST", "connect");
	char *why;
	int sock;

	request.body = json_pack("{si}", "port", (int)inner_port);
	if ((sock = api_try_door(request, &why)) == -1)
		log_warnx("%s", why);
	free(why);
	return sock;
}

static void
accept_one(int listener, short what, void *arg)
{
	int outer = fd_accept(listener), inner, on = 1;
	struct pump **pump;

	if (outer == -1 || connections == CONNECTIONS_MAX ||
	    (inner = connect_inside()) == -1) {
		pump_reset(&outer);
		return;
	}

	setsockopt(outer, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
	pump = xcalloc(1, sizeof(struct pump *));
	*pump = pump_new(outer, inner, finished, pump);
	connections++;
}

/* Port 0 is for the kernel to choose.  Returns the one that it is. */
static unsigned
listen_on_loopback(unsigned port)
{
	int sock = port_bind(AF_INET, port);

	if (sock == -1 || fd_nonblock(sock) == -1 ||
	    listen(sock, SOMAXCONN) == -1)
		fatalx("cannot listen on port %u: %s; name another after %u, "
		       "or 0 for any",
		    port, strerror(errno), inner_port);

	loop_watch(sock, EV_READ, accept_one, NULL);
	return port_of(sock);
}

static void
daemon_gone(int sock, short what, void *arg)
{
	fatalx("the daemon has stopped; run this again");
}

static int
run_forward(const struct args *args)
{
	const char *outer = args_operand(args, 2);
	unsigned port;

	given = args;
	inner_port = read_port(args_operand(args, 1), 1);
	port = outer != NULL ? read_port(outer, 0) : inner_port;
	json_decref(api_json(api_worktree(args, "POST", "open")));
	port = listen_on_loopback(port);

	if (args->json)
		print_json_line(json_pack("{ss si}", "host", "127.0.0.1",
		    "port", (int)port));
	else
		print_line("127.0.0.1:%u leads to the worktree's port %u, "
			   "until you press Ctrl-C.",
		    port, inner_port);
	print_flush();
	loop_watch(api_socket(), EV_READ, daemon_gone, NULL);
	loop_run();
}

const struct cmd cmd_forward = {
	.name = "forward",
	.operands = "ID PORT [LOCAL-PORT]",
	.summary = "Put a worktree's port on this machine's loopback",
	.details = "It is there for as long as this command runs.",
	.options = WITH(JSON),
	.min = 2,
	.max = 3,
	.run = run_forward,
};
