/* A worktree's files: files, grep, cat and save. */

#include <stdio.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/log.h"
#include "lib/text.h"
#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

#define PAGE 1000000

static int
run_files(const struct args *args)
{
	json_t *paths = json_array(), *page, *path;
	size_t i, asked = 0;

	for (; json_array_size(paths) == asked; asked += PAGE) {
		struct request request = api_worktree(args, "GET", "files");

		api_set(&request, "query", args_operand(args, 1));
		api_set_number(&request, "offset", (long)asked);
		api_set_number(&request, "limit", PAGE);
		page = api_json(request);
		json_array_extend(paths, json_object_get(page, "paths"));
		json_decref(page);
	}

	if (args->json)
		print_json(json_incref(paths));
	else
		json_array_foreach(paths, i, path)
			print_line("%s", json_string_value(path));
	json_decref(paths);
	return 0;
}

const struct cmd cmd_files = {
	.name = "files",
	.operands = "ID [TEXT]",
	.summary = "List a worktree's files, or those with TEXT in their path",
	.options = WITH(JSON),
	.min = 1,
	.max = 2,
	.run = run_files,
};

static void
show_matches(json_t *found)
{
	json_t *match;
	size_t i;

	json_array_foreach(json_object_get(found, "matches"), i, match)
		print_line("%s:%lld:%s", print_field(match, "path"),
		    json_get_integer(match, "line"),
		    print_field(match, "text"));
	print_flush();
	if (i == 0)
		fputs("No file has that.\n", stderr);
	if (json_get_flag(found, "more"))
		fputs("There are more; search for something longer.\n", stderr);
}

static int
run_grep(const struct args *args)
{
	struct request request = api_worktree(args, "GET", "grep");

	api_set(&request, "query", args_operand(args, 1));
	api_report(args, request, show_matches);
	return 0;
}

const struct cmd cmd_grep = {
	.name = "grep",
	.operands = "ID TEXT",
	.summary = "Search a worktree's files",
	.options = WITH(JSON),
	.min = 2,
	.max = 2,
	.run = run_grep,
};

static void
take_line(void *arg, const char *line, size_t len)
{
	if (print_to_terminal())
		print_text(STYLE_PLAIN, line, len);
	else
		fwrite(line, 1, len, stdout);
}

static int
run_cat(const struct args *args)
{
	struct request request = api_worktree(args, "GET", "file");

	api_set(&request, "path", args_operand(args, 1));
	api_set_flag(&request, "raw", !args->json);
	if (args->json)
		api_report(args, request, NULL);
	else
		api_lines(request, take_line, NULL);
	return 0;
}

const struct cmd cmd_cat = {
	.name = "cat",
	.operands = "ID PATH",
	.summary = "Print one of a worktree's files",
	.details = "With --json, also the version that save asks for.",
	.options = WITH(JSON),
	.min = 2,
	.max = 2,
	.run = run_cat,
};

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
