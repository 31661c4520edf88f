/* save: writing one of a worktree's files. */

#include <unistd.h>

#include "lib/file.h"
#include "lib/log.h"
#include "lib/text.h"
#include "toyonctl/api.h"
#include "toyonctl/cmd.h"

static int
run_save(const struct args *args)
{
	struct request request = api_worktree(args, "PUT", "file");
	struct buf text = { 0 };

	if (file_read_fd(STDIN_FILENO, &text, EDITED_MAX) == -1)
		fatal("cannot read the file's text");
	if (!text_is_utf8(buf_str(&text), text.len))
		fatalx("that is not UTF-8 text; write it with toyonctl exec");

	api_set(&request, "path", args_operand(args, 1));
	api_set(&request, "version", args_operand(args, 2));
	api_set(&request, "text", buf_str(&text));
	api_report(args, request, NULL);
	buf_free(&text);
	return 0;
}

const struct cmd cmd_save = {
	.name = "save",
	.operands = "ID PATH [VERSION]",
	.summary = "Write standard input to one of a worktree's files",
	.details = "A file that exists must still be at the VERSION that cat "
		   "--json gave.",
	.options = WITH(JSON),
	.min = 2,
	.max = 3,
	.run = run_save,
};
