/* The user's terminal. */

#include <signal.h>
#include <stdlib.h>
#include <termios.h>
#include <unistd.h>

#include "lib/log.h"
#include "toyonctl/terminal.h"

static struct termios usual;
static volatile sig_atomic_t is_raw;

bool
terminal_is_ours(void)
{
	pid_t foreground;

	if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
		return false;
	foreground = tcgetpgrp(STDIN_FILENO);
	return foreground == -1 || foreground == getpgrp();
}

struct winsize
terminal_size(void)
{
	struct winsize size = { 0 };

	ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
	return size;
}

void
terminal_make_raw(void)
{
	struct termios raw;

	if (tcgetattr(STDIN_FILENO, &usual) == -1)
		fatal("cannot read the terminal's modes");
	raw = usual;
	cfmakeraw(&raw);

	is_raw = true;
	atexit(terminal_restore);
	if (tcsetattr(STDIN_FILENO, TCSANOW, &raw) == -1)
		fatal("cannot set the terminal's modes");
}

/* Unread input goes: the command may have had the terminal answer into it. */
void
terminal_restore(void)
{
	if (is_raw)
		tcsetattr(STDIN_FILENO, TCSAFLUSH, &usual);
	is_raw = false;
}
