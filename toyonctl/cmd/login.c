/* login: signing an agent in. */

#include <readpassphrase.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/ipc/callback.h"
#include "lib/log.h"
#include "lib/loop.h"
#include "lib/xmalloc.h"
#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/exec.h"
#include "toyonctl/print.h"

#define LINE_MAX_BYTES (32 * KB)

static struct request
about_agent(const struct args *args, const char *method, const char *action)
{
	return (struct request){ method, "agents", args_operand(args, 0),
		action };
}

/* One line of standard input, without the space around it.  Never freed. */
static const char *
read_line(const char *what, int flags)
{
	char *line = xcalloc(LINE_MAX_BYTES, 1);
	char *prompt = xasprintf("The %s: ", what);
	const char *got = isatty(STDIN_FILENO) ?
	    readpassphrase(prompt, line, LINE_MAX_BYTES, flags) :
	    fgets(line, LINE_MAX_BYTES, stdin);
	size_t len;

	free(prompt);
	line += strspn(line, " \t\r\n");
	for (len = strlen(line); len > 0 && strchr(" \t\r\n", line[len - 1]);)
		line[--len] = '\0';
	if (got == NULL || len == 0)
		fatalx("give the %s on a line of standard input", what);
	return line;
}

static void
show_signed_in(json_t *agent)
{
	print_line("%s is signed in, for all worktrees.",
	    print_field(agent, "name"));
}

static int
store_key(const struct args *args)
{
	struct request request = about_agent(args, "POST", "key");

	if (args->operands.n > 1)
		args_refuse(args,
		    "give the key on standard input, where other users of the "
		    "machine cannot see it");
	if (args->opt[OPT_GATEWAY] != NULL)
		api_set(&request, "gateway",
		    read_line("gateway's URL", RPP_ECHO_ON));
	api_set(&request, "key", read_line("key", RPP_ECHO_OFF));
	api_report(args, request, show_signed_in);
	return 0;
}

static int
open_door(const struct args *args, bool callback)
{
	struct request request = about_agent(args, "POST", "door");

	api_set_flag(&request, "callback", callback);
	return api_door(request);
}

static void
parent_gone(int fd, short what, void *arg)
{
	_exit(0);
}

/* In a child, for as long as this process lives. */
static void
forward_callback(unsigned port, int door)
{
	int listener = callback_listen(port), alive[2];
	pid_t pid;

	if (listener == -1) {
		log_warn("a browser cannot come back to port %u", port);
		close(door);
		return;
	}
	if (fd_pipe(alive) == -1 || (pid = fork()) == -1)
		fatal("cannot forward port %u", port);

	if (pid == 0) {
		close(alive[1]);
		loop_watch(alive[0], EV_READ, parent_gone, NULL);
		callback_serve(listener, port, door);
	}
	close(alive[0]);
	close(door);
	close(listener);
}

static int
run_own_login(const struct args *args)
{
	json_t *login = api_json(about_agent(args, "POST", "login"));
	json_int_t port = json_get_integer(login, "port");
	struct request end = about_agent(args, "DELETE", "door");
	struct strv argv = { 0 };
	int code;

	json_to_strv(json_object_get(login, "command"), &argv);
	strv_extend(&argv, strv_list(&args->operands) + 1);
	if (port != 0)
		forward_callback((unsigned)port, open_door(args, true));
	code = exec_through(open_door(args, false), strv_list(&argv));

	api_set_flag(&end, "succeeded", code == 0);
	api_report(args, end, code == 0 ? show_signed_in : NULL);
	strv_free(&argv);
	json_decref(login);
	return code == 0 ? 0 : 1;
}

static int
run_login(const struct args *args)
{
	if (args->opt[OPT_KEY] != NULL || args->opt[OPT_GATEWAY] != NULL)
		return store_key(args);
	return run_own_login(args);
}

const struct cmd cmd_login = {
	.name = "login",
	.operands = "A [-- ARGUMENT...]",
	.summary = "Sign an agent in, for all worktrees",
	.details = "Without an option, runs the agent's own login in a "
		   "sandbox,\nwith any arguments.",
	.options = WITH(KEY) | WITH(GATEWAY),
	.min = 1,
	.max = SIZE_MAX,
	.run = run_login,
};
