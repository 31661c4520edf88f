/* chat: a worktree's transcript. */

#include <stdio.h>

#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"
#include "toyonctl/transcript.h"

/* A note stands in for a line that is damaged. */
static json_t *
read_event(const char *line, size_t len, bool *sound)
{
	json_t *event = json_loadb(line, len, JSON_ALLOW_NUL, NULL);

	if ((*sound = json_get_string(event, "type") != NULL))
		return event;
	json_decref(event);
	return json_pack("{ss ss}", "type", "note", "text",
	    "A line of the chat's file is damaged here, and cannot be shown.");
}

static void
take_json(void *arg, const char *line, size_t len)
{
	bool sound;
	json_t *event = read_event(line, len, &sound);

	if (print_to_terminal() || !sound)
		print_json_line(json_incref(event));
	else
		fwrite(line, 1, len, stdout);
	json_decref(event);
}

static void
take_event(void *arg, const char *line, size_t len)
{
	bool sound;
	json_t *event = read_event(line, len, &sound);

	transcript_show(arg, event);
	json_decref(event);
}

static int
run_chat(const struct args *args)
{
	json_t *worktree = api_json(api_worktree(args, "GET", NULL));
	struct transcript view = { print_field(worktree, "id"),
		print_field(worktree, "path") };
	json_int_t offset = 0;
	bool wait = false;

	/* By its whole id: a prefix may stop being unique while we follow. */
	do {
		struct request request = { "GET", "worktrees", view.worktree,
			"chat",
			json_pack("{sIsb}", "offset", offset, "wait", wait) };

		offset += (json_int_t)api_lines(request,
		    args->json ? take_json : take_event, &view);
	} while ((wait = args->opt[OPT_FOLLOW] != NULL));

	transcript_end(&view);
	json_decref(worktree);
	return 0;
}

const struct cmd cmd_chat = {
	.name = "chat",
	.operands = "ID",
	.summary = "Show a worktree's transcript",
	.options = WITH(FOLLOW) | WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_chat,
};
