/* toyond: takes its ports, its folder and its log, and becomes a daemon. */

#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/ipc/control.h"
#include "lib/log.h"
#include "lib/port.h"
#include "lib/system/process.h"
#include "lib/terms/home.h"
#include "toyond/children.h"

#define LOG_MAX 10000000
#define PORT_TRIES 100 /* at 10 ms each */

static struct setup setup;
static off_t log_start;
static int caller[2] = { -1, -1 }; /* a byte lets the first process exit 0 */

/* Both of loopback's addresses, or 127.0.0.1 if the machine lacks the other. */
static bool
bind_loopback(int socks[2], unsigned port)
{
	socks[0] = port_bind(AF_INET, port);
	socks[1] = socks[0] != -1 ? port_bind(AF_INET6, port) : -1;
	if (socks[1] == -1 && errno != EAFNOSUPPORT && errno != EADDRNOTAVAIL)
		fd_close(&socks[0]);
	return socks[0] != -1;
}

/* A daemon that was killed loses its lock a moment before its port. */
static void
take_port(int socks[2], unsigned port)
{
	for (int i = 0; !bind_loopback(socks, port) && i < PORT_TRIES; i++)
		usleep(10000);
	if (socks[0] == -1 || listen(socks[0], SOMAXCONN) == -1 ||
	    (socks[1] != -1 && listen(socks[1], SOMAXCONN) == -1))
		fatalx("port %u cannot be used: %s; stop what has it, or set "
		       "TOYON_PORT to another",
		    port, strerror(errno));
}

static void
become(const char *name)
{
	struct passwd *user = getpwnam(name);

	if (user == NULL)
		fatalx("there is no user %s", name);
	if (initgroups(name, user->pw_gid) == -1 ||
	    setgid(user->pw_gid) == -1 || setuid(user->pw_uid) == -1 ||
	    setenv("HOME", user->pw_dir, 1) == -1 ||
	    setenv("USER", name, 1) == -1 || setenv("LOGNAME", name, 1) == -1 ||
	    setenv("SHELL", user->pw_shell, 1) == -1)
		fatal("-u is for root; cannot become %s", name);
}

static void
detach(void)
{
	pid_t pid;
	char byte;

	if (fd_pipe(caller) == -1 || (pid = fork()) == -1)
		fatal("cannot start");
	fd_close(&caller[pid != 0]);
	if (pid != 0 && read(caller[0], &byte, 1) == 1)
		exit(0);
	if (pid != 0) {
		waitpid(pid, NULL, 0);
		exit(1);
	}
	setsid();
}

/* Leaves the process in that folder. */
static void
take_home(void)
{
	struct stat st;
	char *path;

	if (file_mkdirs(home_dir()) == -1 || chdir(home_dir()) == -1 ||
	    stat(".", &st) == -1 || (path = getcwd(NULL, 0)) == NULL)
		fatal("cannot use %s as TOYON_HOME", home_dir());
	if (st.st_uid != geteuid() || (st.st_mode & S_ISVTX) != 0)
		fatalx("%s is not yours alone; set another TOYON_HOME", path);
	if (chmod(".", 0700) == -1 || setenv("TOYON_HOME", path, 1) == -1)
		fatal("cannot set up %s", path);
	free(path);

	if (control_lock() == 0)
		return;
	if (errno != EAGAIN)
		fatal("cannot lock %s/daemon.lock", home_dir());
	fatalx("already running for %s, as process %d; toyonctl stop ends it",
	    home_dir(), (int)control_daemon());
}

static void
open_log(void)
{
	struct stat st;

	if (stat("daemon.log", &st) == 0 && st.st_size > LOG_MAX &&
	    (chmod("daemon.log", 0600) == -1 ||
		rename("daemon.log", "daemon.log.old") == -1))
		fatal("cannot set %s/daemon.log aside", home_dir());
	setup.log = open("daemon.log", O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW,
	    0600);
	if (setup.log == -1 || fchmod(setup.log, 0600) == -1)
		fatal("cannot open %s/daemon.log", home_dir());
	log_start = lseek(setup.log, 0, SEEK_END);
}

static void
report(bool ok)
{
	char text[4096];
	ssize_t len;

	/* Why a child could not start is in the log. */
	if (!ok && (len = pread(setup.log, text, sizeof(text), log_start)) > 0)
		file_write_fd(STDERR_FILENO, text, (size_t)len);

	dup2(setup.log, STDERR_FILENO);
	log_init("toyond", true);
	log_info("version %s %s on port %d", TOYON_VERSION,
	    ok ? "is ready" : "could not start", home_port());
	if (ok && caller[1] != -1)
		file_write_fd(caller[1], "", 1);
	fd_close(&caller[1]);
}

int
main(int argc, char **argv)
{
	const char *user = NULL;
	bool foreground = false;
	int option, *port = setup.ports;

	while ((option = getopt(argc, argv, "du:")) == 'd' || option == 'u')
		if (option == 'd')
			foreground = true;
		else
			user = optarg;
	if (option != -1 || optind != argc) {
		fputs("usage: toyond [-d] [-u user]\n", stderr);
		return 2;
	}

	/* Standard error alone is kept, until the start succeeds or fails. */
	log_init("toyond", false);
	fd_arrange((int[]){ -1, -1, fcntl(2, F_GETFD) != -1 ? 2 : -1 }, 3);
	process_reset_signals();
	signal(SIGPIPE, SIG_IGN);

	/* The front listens there, once it knows that the policy allows. */
	bind_loopback(port + PROTO_PORT_80_FD - PROTO_PORT_FD, 80);
	if (user != NULL)
		become(user);
	if (!foreground)
		detach();
	take_home();
	open_log();
	take_port(port, (unsigned)home_port());
	setup.report = report;
	children_run(&setup);
}
