/*
 * toyon-probe: tries one thing from inside a sandbox, for toyonctl doctor.
 * Exits 0 if it could be done, 1 if not, and 2 on wrong usage.
 */

#include <sys/socket.h>
#include <sys/un.h>

#include <netinet/in.h>

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/cdefs.h"
#include "lib/path.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/probe/kernel.h"

static bool
try_read(const char *path)
{
	return open(path, O_RDONLY) != -1;
}

static bool
try_write(const char *path)
{
	return open(path, O_WRONLY | O_CREAT, 0600) != -1;
}

static bool
try_rename(const char *path)
{
	const char *other = xasprintf("%s.moved", path);

	if (rename(path, other) == -1)
		return false;
	rename(other, path);
	return true;
}

static bool
try_env(const char *name)
{
	return getenv(name) != NULL;
}

/* By its name in its folder: the whole path may not fit in an address. */
static bool
try_socket(const char *path)
{
	struct sockaddr_un to = { .sun_family = AF_UNIX };
	int sock = socket(AF_UNIX, SOCK_STREAM, 0);

	strlcpy(to.sun_path, path_name(path), sizeof(to.sun_path));
	return sock != -1 && chdir(path_parent(path)) == 0 &&
	    connect(sock, (struct sockaddr *)&to, sizeof(to)) == 0;
}

static bool
try_port(const char *port)
{
	struct sockaddr_in to = { .sin_family = AF_INET,
		.sin_port = htons((uint16_t)strtonum(port, 1, 65535, NULL)),
		.sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	int sock = socket(AF_INET, SOCK_STREAM, 0);

	return sock != -1 &&
	    connect(sock, (struct sockaddr *)&to, sizeof(to)) == 0;
}

static const struct {
	const char *verb;
	bool (*attempt)(const char *);
} attempts[] = {
	{ "read", try_read },
	{ "write", try_write },
	{ "rename", try_rename },
	{ "env", try_env },
	{ "socket", try_socket },
	{ "port", try_port },
	{ "process", kernel_shows_process },
	{ "call", kernel_takes_call },
};

/* $NAME at the start of a path is what the sandbox's environment says. */
static const char *
expand(const char *object)
{
	size_t len = strcspn(object, "/");
	const char *value = *object == '$' ?
	    getenv(xstrndup(object + 1, len - 1)) :
	    NULL;

	return value != NULL ? xasprintf("%s%s", value, object + len) : object;
}

int
main(int argc, char **argv)
{
	for (size_t i = 0; argc == 3 && i < nitems(attempts); i++)
		if (strcmp(argv[1], attempts[i].verb) == 0)
			_exit(attempts[i].attempt(expand(argv[2])) ? 0 : 1);

	fputs("only toyonctl doctor has a use for this program\n", stderr);
	return 2;
}
