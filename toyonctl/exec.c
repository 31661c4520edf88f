/* Running a command in a sandbox, with the user's streams and signals. */

#include <poll.h>
#include <signal.h>
#include <stdlib.h>

#include "lib/ipc/door.h"
#include "lib/log.h"
#include "toyonctl/caught.h"
#include "toyonctl/exec.h"
#include "toyonctl/relay.h"
#include "toyonctl/terminal.h"

static const int forwarded[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1,
	SIGUSR2 };

static int caught;

static void
die_of_signal(int number)
{
	terminal_restore(); /* NOLINT: it calls only tcsetattr, which is safe */
	signal(number, SIG_DFL);
	raise(number);
}

static void
end_on(int number)
{
	signal(number, die_of_signal);
}

/* One that we were started to ignore, as by nohup, stays ignored. */
static void
handle(int number, void (*install)(int))
{
	struct sigaction now;

	if (sigaction(number, NULL, &now) == 0 && now.sa_handler != SIG_IGN)
		install(number);
}

static void
handle_forwarded(void (*install)(int))
{
	for (size_t i = 0; i < nitems(forwarded); i++)
		handle(forwarded[i], install);
}

static void
catch_signals(bool terminal)
{
	caught = caught_open();
	handle_forwarded(caught_watch);
	if (terminal)
		caught_watch(SIGWINCH);
	else
		handle(SIGTSTP, caught_watch);
}

static void
send_signal(int door, int number)
{
	struct msg m = msg_new(MSG_SIGNAL, 0);

	msg_put_u32(&m, (uint32_t)number);
	msg_send(door, &m);
}

/* The command leads a session, and the kernel spares such a one SIGTSTP. */
static void
suspend_both(int door)
{
	send_signal(door, SIGSTOP);
	signal(SIGTSTP, SIG_DFL);
	raise(SIGTSTP);
	caught_watch(SIGTSTP);
	send_signal(door, SIGCONT);
}

static void
resize(int inner_terminal)
{
	struct winsize size = terminal_size();

	ioctl(inner_terminal, TIOCSWINSZ, &size);
}

/* Passes signals on until the command exits.  Returns as door_wait does. */
static int
attend(int door, int inner_terminal)
{
	struct pollfd fds[] = { { door, POLLIN }, { caught, POLLIN } };
	int number;

	for (;;) {
		if (poll(fds, nitems(fds), -1) == -1)
			continue;
		if (fds[0].revents != 0 || (number = caught_next()) == 0)
			return door_wait(door);

		if (number == SIGWINCH)
			resize(inner_terminal);
		else if (number == SIGTSTP)
			suspend_both(door);
		else
			send_signal(door, number);
	}
}

static void
ask_for_terminal(struct door_run *run, struct strv *env)
{
	static const char *const passed[] = { "TERM", "COLORTERM", "NO_COLOR" };
	struct winsize size = terminal_size();

	for (size_t i = 0; i < nitems(passed); i++) {
		const char *value = getenv(passed[i]);

		if (value != NULL)
			strv_setenv(env, passed[i], value);
	}
	run->env = strv_list(env);
	run->streams = RUN_TERMINAL;
	run->rows = size.ws_row;
	run->columns = size.ws_col;
}

static void
start(int door, const char *const *argv, bool terminal, int streams[3])
{
	struct door_run run = { .argv = argv, .streams = RUN_PIPES };
	struct strv env = { 0 };
	char *why;

	if (terminal)
		ask_for_terminal(&run, &env);
	if ((why = door_start(door, &run, streams)) != NULL)
		fatalx("%s", why);
	strv_free(&env);
}

int
exec_through(int door, const char *const *argv)
{
	bool terminal = terminal_is_ours(), whole;
	int streams[3], code;

	catch_signals(terminal);
	if (terminal)
		terminal_make_raw();
	start(door, argv, terminal, streams);
	relay_start(streams);
	code = attend(door, streams[0]);

	handle_forwarded(end_on);
	whole = relay_finish();
	terminal_restore();
	if (code == -1)
		fatalx("the sandbox was stopped while the command ran; run it "
		       "again");
	return code == 0 && !whole ? 1 : code;
}
