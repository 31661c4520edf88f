/* What the parent prepares before it has children. */

#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <netinet/in.h>

#include <errno.h>
#include <fcntl.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/control.h"
#include "lib/file.h"
#include "lib/home.h"
#include "lib/log.h"
#include "toyond/setup.h"

#define LOG_MAX 10000000
#define DESCRIPTORS 65536

/* Leaves the process in that folder, for the steps that follow. */
static void
enter_home(void)
{
	struct stat st;
	char *path;

	if (file_mkdirs(home_dir()) == -1 || chdir(home_dir()) == -1 ||
	    stat(".", &st) == -1 || (path = getcwd(NULL, 0)) == NULL)
		fatal("cannot use %s as TOYON_HOME", home_dir());
	if (st.st_uid != geteuid() || (st.st_mode & S_ISVTX) != 0)
		fatalx("%s is not yours alone; set TOYON_HOME to a folder "
		       "that is",
		    path);

	if (chmod(".", 0700) == -1 || file_mkdirs("state") == -1 ||
	    file_mkdirs("chats") == -1 || setenv("TOYON_HOME", path, 1) == -1)
		fatal("cannot set up %s", path);
	free(path);
}

static int
open_private(const char *name, int flags)
{
	int fd = open(name, flags | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);

	if (fd == -1 || fchmod(fd, 0600) == -1)
		fatal("cannot open %s/%s", home_dir(), name);
	return fd;
}

static int
open_log(void)
{
	struct stat st;

	if (stat("daemon.log", &st) == 0 && st.st_size > LOG_MAX &&
	    (chmod("daemon.log", 0600) == -1 ||
		rename("daemon.log", "daemon.log.old") == -1))
		fatal("cannot set %s/daemon.log aside", home_dir());
	return open_private("daemon.log", O_RDWR | O_APPEND);
}

/* What is not a token is replaced, so a crash while writing does no harm. */
static void
load_token(char token[TOKEN_LEN + 1])
{
	int fd = open_private("token", O_RDWR);
	unsigned char random[TOKEN_LEN / 2];

	if (read(fd, token, TOKEN_LEN) != TOKEN_LEN ||
	    strspn(token, "0123456789abcdef") != TOKEN_LEN) {
		randombytes_buf(random, sizeof(random));
		sodium_bin2hex(token, TOKEN_LEN + 1, random, sizeof(random));
		if (pwrite(fd, token, TOKEN_LEN, 0) != TOKEN_LEN ||
		    ftruncate(fd, TOKEN_LEN) == -1)
			fatal("cannot write %s/token", home_dir());
	}
	close(fd);
}

static void
raise_descriptor_limit(void)
{
	struct rlimit n;

	if (getrlimit(RLIMIT_NOFILE, &n) == 0 && n.rlim_cur < DESCRIPTORS) {
		n.rlim_cur = n.rlim_max < DESCRIPTORS ? n.rlim_max :
							DESCRIPTORS;
		setrlimit(RLIMIT_NOFILE, &n);
	}
}

static void
listen_at(struct setup *s, const struct sockaddr *address, socklen_t len)
{
	int sock = socket(address->sa_family, SOCK_STREAM, 0), on = 1;

	if (sock != -1 &&
	    setsockopt(sock, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on)) == 0 &&
	    bind(sock, address, len) == 0 && listen(sock, SOMAXCONN) == 0)
		s->listeners[s->listener_count++] = sock;
	else if (errno == EADDRINUSE)
		fatalx("port %d is already in use; stop the program that has "
		       "it, or set TOYON_PORT to another",
		    home_port());
	else if (address->sa_family == AF_INET6 &&
	    (errno == EAFNOSUPPORT || errno == EADDRNOTAVAIL))
		close(sock);
	else
		fatal("cannot listen on port %d (TOYON_PORT)", home_port());
}

static void
listen_on_loopback(struct setup *s)
{
	in_port_t port = htons((in_port_t)home_port());
	struct sockaddr_in v4 = { .sin_family = AF_INET,
		.sin_port = port,
		.sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	struct sockaddr_in6 v6 = { .sin6_family = AF_INET6,
		.sin6_port = port,
		.sin6_addr = in6addr_loopback };

	listen_at(s, (struct sockaddr *)&v4, sizeof(v4));
	listen_at(s, (struct sockaddr *)&v6, sizeof(v6));
}

void
setup_make(struct setup *s)
{
	*s = (struct setup){ 0 };
	if (sodium_init() == -1)
		fatalx("cannot get random numbers");

	enter_home();
	if (control_lock() == -1) {
		if (errno != EAGAIN)
			fatal("cannot lock %s/daemon.lock", home_dir());
		fatalx("already running for %s, as process %d; toyonctl stop "
		       "ends it",
		    home_dir(), (int)control_daemon());
	}

	s->log = open_log();
	load_token(s->token);
	raise_descriptor_limit();
	listen_on_loopback(s);
	if ((s->control = control_listen()) == -1)
		fatal("cannot listen on %s/control", home_dir());
	if (chdir("/") == -1)
		fatal("cannot enter /");
}
