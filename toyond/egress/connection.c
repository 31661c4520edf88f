/* The life of an allowed connection. */

#include <sys/resource.h>
#include <sys/socket.h>

#include <netinet/in.h>
#include <netinet/tcp.h>

#include <stdlib.h>

#include "lib/log.h"
#include "lib/pump.h"
#include "lib/xmalloc.h"
#include "toyond/egress/connection.h"
#include "toyond/egress/limits.h"

#define WORKTREE_MAX 2048
#define TOTAL_MAX 8192

/* Two sockets, and during the lookup one for each of three name servers. */
#define FDS_EACH 4

struct connection {
	LIST_ENTRY(connection) link;
	struct connections *owner;
	struct target target;

	int sock; /* the inner one, until the pump has it */
	struct dial *dial;
	struct pump *pump;
};

static size_t total;
static size_t total_max;

void
connections_init(void)
{
	struct rlimit files;
	rlim_t fit;

	if (getrlimit(RLIMIT_NOFILE, &files) == -1)
		fatal("cannot read the limit on open files");
	files.rlim_cur = files.rlim_max;
	if (setrlimit(RLIMIT_NOFILE, &files) == -1)
		fatal("cannot raise the limit on open files");

	/* A quarter are left for the networks' own. */
	fit = files.rlim_max / 4 * 3 / FDS_EACH;
	total_max = fit < TOTAL_MAX ? (size_t)fit : TOTAL_MAX;
}

bool
connections_full(const struct connections *owner)
{
	/* No worktree gets more than it leaves, so none can starve the rest. */
	return owner->count >= WORKTREE_MAX ||
	    owner->count >= total_max - total;
}

static void
finish(void *arg)
{
	struct connection *connection = arg;

	LIST_REMOVE(connection, link);
	connection->owner->count--;
	total--;

	pump_reset(&connection->sock);
	pump_free(&connection->pump);
	dial_free(&connection->dial);
	free(connection->target.host);
	free(connection);
}

/* The two ends batch their own writes; and either may vanish without a word. */
static void
tune(int sock)
{
	int on = 1;

	setsockopt(sock, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
	setsockopt(sock, SOL_SOCKET, SO_KEEPALIVE, &on, sizeof(on));
}

static void
on_dialled(void *arg, const struct dial_result *result)
{
	struct connection *connection = arg;
	const struct target *target = &connection->target;

	if (result->sock == -1) {
		(result->refused ? notice_refusal :
				   notice_failure)(connection->owner->notices,
		    target->host, target->port, result->why);
		finish(connection);
		return;
	}

	tune(connection->sock);
	tune(result->sock);
	connection->pump = pump_new(connection->sock, result->sock, finish,
	    connection);
	connection->sock = -1;
	dial_free(&connection->dial);
}

void
connections_add(struct connections *owner, int sock,
    const struct target *target)
{
	struct connection *connection = xcalloc(1, sizeof(*connection));

	connection->owner = owner;
	connection->target = *target;
	connection->sock = sock;
	connection->dial = dial_start(&connection->target, on_dialled,
	    connection);

	LIST_INSERT_HEAD(&owner->list, connection, link);
	owner->count++;
	total++;
}

void
connections_cut(struct connections *owner, const struct strv *rules)
{
	struct connection *connection, *next;

	LIST_FOREACH_SAFE(connection, &owner->list, link, next) {
		const struct target *target = &connection->target;

		if (limits_grant(owner->notices->worktree, rules, target->host,
			target->port) < target->grant)
			finish(connection);
	}
}
