/* logs: the daemon's log.  It reads the file, so it works with no daemon. */

#include <sys/stat.h>

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/log.h"
#include "lib/terms/home.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

#define USUAL_LINES 50
#define LOOK_EVERY_MS 200

struct log {
	char *path;
	int fd;
	struct buf unshown;
	bool json;
};

static void
read_new(struct log *log)
{
	if (log->fd == -1)
		log->fd = open(log->path, O_RDONLY | O_CLOEXEC);
	if (log->fd == -1 ?
		errno != ENOENT :
		file_read_fd(log->fd, &log->unshown, SIZE_MAX) == -1)
		fatal("cannot read %s", log->path);
}

static void
keep_last(struct buf *text, long lines)
{
	size_t at = text->len;

	while (at > 0 && (text->data[at - 1] != '\n' || lines-- > 0))
		at--;
	buf_drop(text, at);
}

static void
show_whole_lines(struct log *log)
{
	struct buf *text = &log->unshown;
	size_t start = 0;

	for (size_t at = 0; at < text->len; at++) {
		if (text->data[at] != '\n')
			continue;

		text->data[at] = '\0';
		if (log->json)
			print_json_line(json_pack("{so}", "line",
			    json_text(text->data + start)));
		else
			print_line("%s", text->data + start);
		start = at + 1;
	}
	buf_drop(text, start);
	print_flush();
}

/* A start renames a log that has grown large. */
static bool
was_replaced(const struct log *log)
{
	struct stat ours, named;

	return fstat(log->fd, &ours) == 0 && stat(log->path, &named) == 0 &&
	    ours.st_ino != named.st_ino;
}

static _Noreturn void
follow(struct log *log)
{
	for (;;) {
		bool replaced;

		usleep(LOOK_EVERY_MS * 1000);
		replaced = was_replaced(log);
		read_new(log);
		show_whole_lines(log);
		if (replaced)
			fd_close(&log->fd);
	}
}

static int
run_logs(const struct args *args)
{
	long lines = args_number(args, OPT_LINES, 0, INT_MAX, USUAL_LINES);
	struct log log = { home_path("daemon.log"), -1, { 0 }, args->json };

	read_new(&log);
	if (log.fd == -1)
		log_info("nothing is logged yet; toyonctl start starts Toyon");
	keep_last(&log.unshown, lines);
	show_whole_lines(&log);
	if (args->opt[OPT_FOLLOW] != NULL)
		follow(&log);

	buf_free(&log.unshown);
	fd_close(&log.fd);
	free(log.path);
	return 0;
}

const struct cmd cmd_logs = {
	.name = "logs",
	.summary = "Show the end of the daemon's log",
	.options = WITH(FOLLOW) | WITH(LINES) | WITH(JSON),
	.run = run_logs,
};
