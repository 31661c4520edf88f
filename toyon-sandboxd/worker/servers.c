/* The dev servers that run in the sandbox, and where each listens. */

#include <sys/queue.h>

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "lib/xmalloc.h"
#include "toyon-sandboxd/worker/ports.h"
#include "toyon-sandboxd/worker/servers.h"
#include "toyon-sandboxd/worker/terminals.h"

/* Until then, a port that the kernel chose is taken for a helper's. */
#define SETTLE_SECONDS 3

/* Until then, a program that serves pages is expected to listen. */
#define PAGES_SECONDS 20

struct server {
	LIST_ENTRY(server) entry;
	char *name;
	pid_t pid;
	unsigned port;
	time_t started;
};

static LIST_HEAD(, server) servers;

void
servers_started(pid_t pid, const struct strv *env)
{
	const char *name = strv_getenv(env, SERVER_VARIABLE);
	const char *port = strv_getenv(env, "PORT");
	struct server *s;

	if (name == NULL || port == NULL)
		return;
	s = xcalloc(1, sizeof(*s));
	*s = (struct server){ .name = xstrdup(name),
		.pid = pid,
		.port = (unsigned)strtonum(port, 1, 65535, NULL),
		.started = time(NULL) };
	LIST_INSERT_HEAD(&servers, s, entry);
}

void
servers_reaped(pid_t pid)
{
	struct server *s, *next;

	LIST_FOREACH_SAFE(s, &servers, entry, next)
		if (s->pid == pid) {
			LIST_REMOVE(s, entry);
			free(s->name);
			free(s);
		}
}

static unsigned
find_port(const struct server *s, int *sock)
{
	time_t age = time(NULL) - s->started;
	struct port_search search = { s->port, s->pid, age >= SETTLE_SECONDS,
		.awaits_pages = age < PAGES_SECONDS };

	return ports_find(&search, sock);
}

unsigned
servers_connect(const char *name, int *sock)
{
	const struct server *s;

	LIST_FOREACH(s, &servers, entry)
		if (strcmp(s->name, name) == 0)
			return find_port(s, sock);
	return 0;
}

unsigned
servers_connect_port(unsigned port, int *sock)
{
	const struct server *s;

	LIST_FOREACH(s, &servers, entry)
		if (ports_find(&(struct port_search){ 0, s->pid, true, port },
			sock) != 0)
			return port;
	return 0;
}

void
servers_list(struct strv *list)
{
	const struct server *s;

	LIST_FOREACH(s, &servers, entry) {
		strv_add(list, s->name);
		strv_addf(list, "%u", find_port(s, NULL));
	}
}
