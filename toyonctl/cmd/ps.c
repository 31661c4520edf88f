/* ps: a worktree's dev servers. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

static void
add_row(struct table *table, const json_t *server)
{
	const json_t *listening = json_object_get(server, "listening");
	bool sandboxed = json_get_flag(server, "sandbox");
	char *port = json_is_integer(listening) ?
	    xasprintf("%d", (int)json_integer_value(listening)) :
	    xstrdup("-");
	char *command = xasprintf("%s%s", sandboxed ? "" : "(NO SANDBOX) ",
	    print_field(server, "command"));

	print_add_row(table,
	    ARGV(print_field(server, "name"), print_field(server, "state"),
		port, print_field(server, "url"), command));
	free(command);
	free(port);
}

static void
show_servers(json_t *servers)
{
	struct table table = { .columns = 5, .headed = true };
	json_t *server;
	size_t i;

	if (json_array_size(servers) == 0) {
		fputs("The project has no server; \"run\" in toyon.json(5) "
		      "adds one.\n",
		    stderr);
		return;
	}

	print_add_row(&table, ARGV("NAME", "STATE", "PORT", "URL", "COMMAND"));
	json_array_foreach(servers, i, server)
		add_row(&table, server);
	print_table(&table);

	json_array_foreach(servers, i, server) {
		if (*print_field(server, "error") == '\0')
			continue;
		putchar('\n');
		print_indented(STYLE_PLAIN, print_field(server, "error"), 2);
	}
}

static void
show_line(void *arg, const char *line, size_t len)
{
	print_text(STYLE_PLAIN, line, len);
}

static void
gather_line(void *text, const char *line, size_t len)
{
	buf_add(text, line, len);
}

static void
show_log(const struct args *args, struct request request)
{
	struct buf text = { 0 };

	api_lines(request, args->json ? gather_line : show_line, &text);
	if (args->json)
		print_json(json_pack("{so}", "log", json_text(buf_str(&text))));
	buf_free(&text);
}

static int
run_ps(const struct args *args)
{
	const char *verb = args_operand(args, 1), *name = args_operand(args, 2);
	bool logs = verb != NULL && strcmp(verb, "logs") == 0;
	char *action;

	if (verb == NULL) {
		api_report(args, api_worktree(args, "POST", "open"),
		    show_servers);
		return 0;
	}
	if (!logs && strcmp(verb, "restart") != 0)
		args_refuse(args, "\"%s\" is neither logs nor restart", verb);
	if (name == NULL || !text_is_id(name))
		args_refuse(args, "%s needs a server's name", verb);

	action = xasprintf("servers/%s/%s", name, logs ? "log" : "restart");
	if (logs)
		show_log(args, api_worktree(args, "GET", action));
	else
		api_report(args, api_worktree(args, "POST", action),
		    show_servers);
	free(action);
	return 0;
}

const struct cmd cmd_ps = {
	.name = "ps",
	.operands = "ID [logs NAME | restart NAME]",
	.summary = "Start a worktree's dev servers, and show them",
	.details = "They stop when nobody has looked for two hours.",
	.options = WITH(JSON),
	.min = 1,
	.max = 3,
	.run = run_ps,
};
