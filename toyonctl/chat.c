/* Talking to a worktree's agent: send, chat, wait and cancel. */

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/log.h"
#include "toyonctl/api.h"
#include "toyonctl/attach.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"
#include "toyonctl/transcript.h"

static void
invite(const struct args *args)
{
	json_t *worktree = api_json(api_worktree(args, "GET", NULL));

	fprintf(stderr,
	    "Type the message, then Control-D on a line of its own.  "
	    "The mode is %s.\n",
	    print_field(worktree, "mode"));
	json_decref(worktree);
}

static void
read_message(const struct args *args, struct buf *text)
{
	if (isatty(STDIN_FILENO))
		invite(args);
	if (file_read_fd(STDIN_FILENO, text, MSG_MAX) == -1)
		fatal("cannot read the message");
	if (strlen(buf_str(text)) != text->len)
		fatalx("the message is not text; put such a file in the "
		       "worktree instead");
	buf_trim(text);
}

static int
run_send(const struct args *args)
{
	struct request request = api_worktree(args, "POST", "messages");
	const char *text = args_operand(args, 1);
	struct buf typed = { 0 };

	if (text == NULL)
		read_message(args, &typed);
	api_set(&request, "text", text != NULL ? text : buf_str(&typed));
	api_set_flag(&request, "steer", args->opt[OPT_STEER] != NULL);
	attach_files(args, &request);
	api_report(args, request, NULL);
	buf_free(&typed);
	return 0;
}

const struct cmd cmd_send = {
	.name = "send",
	.operands = "ID [TEXT]",
	.summary = "Send a message to a worktree's agent",
	.details = "Without TEXT, the message is standard input.  Returns once "
		   "it is stored.",
	.options = WITH(ATTACH) | WITH(STEER) | WITH(JSON),
	.min = 1,
	.max = 2,
	.run = run_send,
};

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

static int
run_wait(const struct args *args)
{
	json_t *worktree = api_json(api_worktree(args, "GET", "wait"));
	const char *id = print_field(worktree, "id");
	bool failed = strcmp(print_field(worktree, "state"), "failed") == 0;

	if (args->json)
		print_json(json_incref(worktree));
	if (failed)
		log_warnx("%s failed: %s\nFor the whole story: toyonctl chat "
			  "%s",
		    id, print_field(worktree, "error"), id);
	else if (print_to_terminal() &&
	    strcmp(print_field(worktree, "state"), "waiting") == 0)
		fprintf(stderr, "It waits for your answer: toyonctl cards %s\n",
		    id);
	else if (!args->json &&
	    strcmp(print_field(json_object_get(worktree, "check"), "state"),
		"failed") == 0)
		log_warnx("the check failed; toyonctl check --fix %s hands it "
			  "to the agent",
		    id);
	json_decref(worktree);
	return failed;
}

const struct cmd cmd_wait = {
	.name = "wait",
	.operands = "ID",
	.summary = "Wait until a worktree's agent has finished, or asks",
	.details = "Exits 1 if it failed.",
	.options = WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_wait,
};

static int
run_cancel(const struct args *args)
{
	api_report(args, api_worktree(args, "POST", "cancel"), NULL);
	return 0;
}

const struct cmd cmd_cancel = {
	.name = "cancel",
	.operands = "ID",
	.summary = "Stop the agent's turn",
	.options = WITH(JSON),
	.min = 1,
	.max = 1,
	.run = run_cancel,
};
