/*
 * toyon-codex stands between Codex's adapter and Codex, inside the sandbox, and
 * amends what the adapter sends.  No setting of either can do what it does.
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/ipc/proto.h"
#include "lib/json.h"
#include "lib/log.h"
#include "lib/strv.h"
#include "lib/xmalloc.h"
#include "toyond/agents/codex/filter.h"
#include "toyond/agents/codex/refresh.h"

/* Codex's own limit. */
#define PROJECT_DOC_MAX (32 * KB)

static int turn_to_refresh;

static void
add_project_doc(json_t *params)
{
	const char *earlier = json_get_string(params, "developerInstructions");
	struct buf doc = { 0 };
	char *text;

	if (file_read("AGENTS.override.md", &doc, 4 * MB) == -1 &&
	    file_read("AGENTS.md", &doc, 4 * MB) == -1) {
		buf_free(&doc);
		return;
	}
	text = xasprintf("%s\n\nThe project's AGENTS.md says:\n\n%.*s",
	    earlier != NULL ? earlier : "", (int)PROJECT_DOC_MAX,
	    buf_str(&doc));
	json_object_set_new(params, "developerInstructions", json_text(text));
	free(text);
	buf_free(&doc);
}

/* The adapter has left out whichever name the repository has taken. */
static void
keep_one_server(json_t *servers)
{
	if (json_object_get(servers, MCP_SERVER) != NULL)
		json_object_del(servers, CODEX_SPARE_SERVER);
	else if (json_object_get(servers, CODEX_SPARE_SERVER) != NULL)
		json_object_set_new(servers, MCP_SERVER,
		    json_pack("{sb}", "enabled", false));
}

static void
amend_request(const char *method, json_t *params)
{
	bool opens = strcmp(method, "thread/start") == 0 ||
	    strcmp(method, "thread/resume") == 0 ||
	    strcmp(method, "thread/fork") == 0;

	/* The one policy that asks for every command. */
	if (opens || strcmp(method, "turn/start") == 0 ||
	    json_object_get(params, "approvalPolicy") != NULL)
		json_object_set_new(params, "approvalPolicy",
		    json_string("untrusted"));

	/* In a project that it does not trust, Codex leaves this unread. */
	if (opens && getenv(CODEX_UNTRUSTED) != NULL)
		add_project_doc(params);

	if (opens)
		keep_one_server(json_object_get(json_object_get(params,
						    "config"),
		    "mcp_servers"));

	/* By now it has answered for its account, with a login that works. */
	if (opens)
		fd_close(&turn_to_refresh);
}

/* The only refusal that the adapter offers would end the turn. */
static void
amend_answer(json_t *result)
{
	const char *decision = json_get_string(result, "decision");

	if (decision != NULL && strcmp(decision, "cancel") == 0)
		json_object_set_new(result, "decision", json_string("decline"));
}

/* A line that cannot be read might start a turn that asks nothing. */
static _Noreturn void
filter(int codex)
{
	char *line = NULL;
	size_t size = 0;
	ssize_t len;

	while ((len = getline(&line, &size, stdin)) != -1) {
		json_t *message = json_loadb(line, (size_t)len, JSON_ALLOW_NUL,
		    NULL);
		const char *method = json_get_string(message, "method");
		char *text;

		if (!json_is_object(message))
			fatalx("Codex's adapter sent a line that is not JSON");
		if (method != NULL)
			amend_request(method,
			    json_object_get(message, "params"));
		else
			amend_answer(json_object_get(message, "result"));

		text = json_dumps(message, JSON_COMPACT);
		if (file_write_fd(codex, text, strlen(text)) == -1 ||
		    file_write_fd(codex, "\n", 1) == -1)
			break;
		free(text);
		json_decref(message);
	}
	exit(0);
}

/* Codex takes this process's place, so that the adapter's signals reach it. */
int
main(int argc, char *argv[])
{
	const char *login = getenv(CODEX_LOGIN);
	struct strv args = { 0 };
	int ends[2];
	pid_t pid;

	log_init("toyon-codex", false);
	if (argc < 1 || login == NULL ||
	    (argv[0] = getenv(CODEX_PROGRAM)) == NULL)
		fatalx("only Codex's adapter runs this");
	strv_extend(&args, (const char *const *)argv);

	/* One that has first to renew its login starts without config.toml. */
	strv_extend(&args,
	    ARGV("-c", CODEX_NO_ANALYTICS, "-c", CODEX_NO_APPS, "-c",
		CODEX_NO_PLUGINS));

	turn_to_refresh = refresh_await_turn(login);
	if (fd_pipe(ends) == -1 || (pid = fork()) == -1)
		fatal("cannot start");

	if (pid == 0) {
		close(ends[0]);
		close(STDOUT_FILENO);
		filter(ends[1]);
	}
	if (dup2(ends[0], STDIN_FILENO) != -1)
		execv(args.v[0], args.v);
	fatal("cannot run %s", argv[0]);
}
