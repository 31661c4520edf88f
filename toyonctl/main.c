/* toyonctl: shows and asks.  The daemon decides. */

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "lib/log.h"
#include "toyonctl/help.h"
#include "toyonctl/print.h"
#include "toyonctl/update.h"

/* A socket must not take the number of a stream that the caller closed. */
static void
fill_standard_streams(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) == -1 && open("/dev/null", O_RDWR) != fd)
			fatal("cannot open /dev/null");
}

int
main(int argc, char **argv)
{
	static struct args args;
	int code = 0;

	log_init("toyonctl", false);
	fill_standard_streams();
	signal(SIGCHLD, SIG_DFL);

	args_parse(&args, argv + (argc > 0));
	if (args.help)
		help_command(args.cmd);
	else
		code = args.cmd->run(&args);
	if (code == 0 && !args.help)
		update_notice(&args);
	print_flush();
	return code;
}
