/* The one table of operations, and finding the one that a request names. */

#include <string.h>

#include "lib/xmalloc.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/api/api_table.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/worktree/worktree.h"

/* clang-format off */
#define RULE { { "kind", TEXT, true }, { "value", TEXT, true }, \
	{ "project" }, { "worktree" } }
#define RANGE { "turn", NUMBER }, { "of" }, { "range" }
#define PAGE { "offset", NUMBER }, { "limit", NUMBER }
#define NEW { "project", TEXT, true }, { "agent" }, { "mode" }, { "model" }, \
	{ "title" }, { "text" }, { "effort" }, { "attachments", LIST }, \
	{ "from" }, { "carry", FLAG }

static const struct operation operations[] = {
	{ "GET", "/status", op_status },
	{ "GET", "/doctor", op_doctor },
	{ "POST", "/tickets", op_ticket },
	{ "POST", "/session", op_session, { { "ticket", TEXT, true } } },
	{ STREAM_METHOD, "/events", op_events },
	{ "GET", "/policy", op_policy },
	{ "GET", "/update", op_update },
	{ "POST", "/update", op_update_check },
	{ "POST", "/deploy", op_deploy, { { "name", TEXT, true } } },
	{ "GET", "/agents", op_agents },
	{ "GET", "/agents/:agent/offers", op_agent_offers },
	{ "POST", "/agents/:agent/install", op_install },
	{ "POST", "/agents/:agent/key", op_key_store,
	    { { "key", TEXT, true }, { "gateway" } } },
	{ "POST", "/agents/:agent/login", op_login_begin },
	{ "DELETE", "/agents/:agent/login", op_logout },
	{ "POST", "/agents/:agent/door", op_login_door,
	    { { "callback", FLAG } } },
	{ "DELETE", "/agents/:agent/door", op_login_end,
	    { { "succeeded", FLAG } } },
	{ STREAM_METHOD, "/agents/:agent/terminal", op_login_terminal,
	    { { "rows", NUMBER }, { "columns", NUMBER },
	    { "arguments", LIST } } },

	{ "GET", "/folders", op_folders, { { "path" } } },
	{ "GET", "/projects", op_projects },
	{ "POST", "/projects", op_open, { { "path" }, { "url" }, { "into" },
	    { "approve", FLAG }, { "again", FLAG } } },
	{ "GET", "/projects/:project/branches", op_branches, { { "query" } } },
	{ "GET", "/projects/:project/files", op_base_files,
	    { { "query" }, { "limit", NUMBER } } },
	{ "DELETE", "/projects", op_close,
	    { { "path", TEXT, true }, { "cancel", FLAG } } },
	{ "GET", "/settings", op_settings, { { "path", TEXT, true } } },
	{ "PUT", "/settings", op_settings_save,
	    { { "path", TEXT, true }, { "text", TEXT, true }, { "was" } } },

	{ "GET", "/worktrees", op_worktrees,
	    { { "all", FLAG }, { "brief", FLAG } } },
	{ "POST", "/worktrees", op_create, { NEW } },
	{ "POST", "/variants", op_make_variants, { NEW, { "count", NUMBER } } },
	{ "GET", "/worktrees/:worktree", op_show },
	{ "DELETE", "/worktrees/:worktree", op_remove, { { "force", FLAG } } },
	{ "GET", "/worktrees/:worktree/wait", op_wait },
	{ "POST", "/worktrees/:worktree/exec", op_exec,
	    { { "asAgent", FLAG }, { "now", FLAG } } },
	{ "POST", "/worktrees/:worktree/sleep", op_sleep },
	{ "POST", "/worktrees/:worktree/setup", op_setup, { { "trust", FLAG } } },

	{ "POST", "/worktrees/:worktree/messages", op_send,
	    { { "text", TEXT, true }, { "steer", FLAG },
	    { "attachments", LIST } } },
	{ "POST", "/attachments", op_upload, { { "name", TEXT, true } } },
	{ "GET", "/worktrees/:worktree/attachment", op_attachment,
	    { { "name", TEXT, true } } },
	{ "POST", "/worktrees/:worktree/mode", op_mode,
	    { { "mode", TEXT, true } } },
	{ "POST", "/worktrees/:worktree/model", op_model,
	    { { "model" }, { "effort" } } },
	{ "GET", "/worktrees/:worktree/offers", op_offers },
	{ "POST", "/worktrees/:worktree/offers", op_offers_ask },
	{ "POST", "/worktrees/:worktree/cancel", op_cancel },
	{ "GET", "/worktrees/:worktree/chat", op_chat,
	    { { "offset", NUMBER }, { "wait", FLAG }, { "tail", NUMBER },
	    { "before", NUMBER } } },
	{ STREAM_METHOD, "/worktrees/:worktree/chat", op_chat_stream,
	    { { "offset", NUMBER } } },

	{ "GET", "/cards", op_cards },
	{ "GET", "/worktrees/:worktree/cards", op_cards },
	{ "POST", "/cards/:card/answer", op_answer,
	    { { "option", TEXT, true }, { "text" } } },

	{ "GET", "/worktrees/:worktree/diff", op_diff,
	    { { "summary", FLAG }, RANGE } },
	{ "POST", "/worktrees/:worktree/commit", op_commit, { { "message" } } },
	{ "POST", "/worktrees/:worktree/sync", op_sync, { { "fix", FLAG } } },
	{ "POST", "/worktrees/:worktree/check", op_check, { { "fix", FLAG } } },
	{ "GET", "/worktrees/:worktree/check", op_last_check },
	{ "GET", "/worktrees/:worktree/land", op_landing, { { "commit" } } },
	{ "POST", "/worktrees/:worktree/land", op_land,
	    { { "message" }, { "commit" }, { "tidy", FLAG },
	    { "archiveRest", FLAG } } },
	{ "GET", "/worktrees/:worktree/pr", op_pull_request },

	{ "GET", "/worktrees/:worktree/changes", op_changes, { RANGE, PAGE } },
	{ "GET", "/worktrees/:worktree/hunks", op_hunks,
	    { { "path" }, { "index", NUMBER }, RANGE, PAGE } },
	{ "GET", "/worktrees/:worktree/blob", op_blob,
	    { { "id", TEXT, true } } },
	{ "GET", "/worktrees/:worktree/commits", op_commits, { PAGE } },
	{ "GET", "/worktrees/:worktree/files", op_files, { { "query" }, PAGE } },
	{ "GET", "/worktrees/:worktree/grep", op_grep,
	    { { "query", TEXT, true } } },
	{ "GET", "/worktrees/:worktree/file", op_read,
	    { { "path", TEXT, true }, { "raw", FLAG } } },
	{ "PUT", "/worktrees/:worktree/file", op_save,
	    { { "path", TEXT, true }, { "text" }, { "version" } } },

	{ "GET", "/worktrees/:worktree/comments", op_comments },
	{ "POST", "/worktrees/:worktree/comments", op_comment,
	    { { "path", TEXT, true }, { "line", NUMBER }, { "old", FLAG },
	    { "quote" }, { "text", TEXT, true } } },
	{ "POST", "/worktrees/:worktree/comments/send", op_send_comments,
	    { { "text" } } },
	{ "DELETE", "/worktrees/:worktree/comments/:comment", op_uncomment },

	{ "GET", "/worktrees/:worktree/checkpoints", op_checkpoints },
	{ "POST", "/worktrees/:worktree/rewind", op_rewind,
	    { { "to", TEXT, true } } },
	{ "GET", "/worktrees/:worktree/variants", op_variants },
	{ "POST", "/worktrees/:worktree/archive", op_archive,
	    { { "cancel", FLAG } } },
	{ "POST", "/worktrees/:worktree/restore", op_restore },
	{ "POST", "/worktrees/:worktree/release", op_release,
	    { { "cancel", FLAG } } },
	{ "GET", "/search", op_search, { { "query", TEXT, true } } },
	{ "POST", "/worktrees/:worktree/open", op_visit },
	{ "GET", "/worktrees/:worktree/servers", op_servers },
	{ "GET", "/worktrees/:worktree/servers/:name/log", op_server_log },
	{ "POST", "/worktrees/:worktree/servers/:name/restart",
	    op_server_restart },
	{ "POST", "/worktrees/:worktree/connect", op_connect,
	    { { "port", NUMBER } } },

	{ "GET", "/worktrees/:worktree/terminals", op_terminals },
	{ "POST", "/worktrees/:worktree/terminals", op_terminal_open,
	    { { "rows", NUMBER }, { "columns", NUMBER }, { "term" } } },
	{ "DELETE", "/worktrees/:worktree/terminals/:terminal",
	    op_terminal_close },
	{ "POST", "/worktrees/:worktree/terminals/:terminal/resize",
	    op_terminal_resize, { { "rows", NUMBER }, { "columns", NUMBER } } },
	{ "POST", "/worktrees/:worktree/terminals/:terminal/input",
	    op_terminal_input, { { "text", TEXT, true } } },
	{ "GET", "/worktrees/:worktree/terminals/:terminal/output",
	    op_terminal_output, { { "offset", NUMBER }, { "wait", FLAG } } },
	{ "POST", "/worktrees/:worktree/terminals/:terminal/attach",
	    op_terminal_attach },
	{ STREAM_METHOD, "/worktrees/:worktree/terminals/:terminal/attach",
	    op_terminal_stream },

	{ "GET", "/worktrees/:worktree/walls", op_walls },
	{ "GET", "/worktrees/:worktree/remedy", op_remedy,
	    { { "what", TEXT, true }, { "target", TEXT, true } } },
	{ "POST", "/rules", op_allow, RULE },
	{ "DELETE", "/rules", op_revoke, RULE },

	{ "GET", "/remote", op_remote },
	{ "PUT", "/remote", op_remote_set,
	    { { "name" }, { "ports", FLAG }, { "tailscale" } } },
	{ "POST", "/previews/cookie", op_preview_cookie },
	{ "POST", "/pair", op_pair },
	{ "POST", "/token", op_token_replace },
};
/* clang-format on */

/* Returns NULL, or a new object with what stood for each :name. */
static json_t *
match(const char *pattern, const char *path)
{
	json_t *found = json_object();

	while (*pattern == '/' && *path == '/') {
		size_t want = strcspn(++pattern, "/"),
		       len = strcspn(++path, "/");

		if (*pattern == ':' && len > 0)
			json_object_setn_new(found, pattern + 1, want - 1,
			    json_stringn_nocheck(path, len));
		else if (want != len || strncmp(pattern, path, len) != 0)
			break;

		pattern += want;
		path += len;
		if (*pattern == '\0' && *path == '\0')
			return found;
	}
	json_decref(found);
	return NULL;
}

char *
api_methods(const char *path)
{
	struct strv methods = { 0 };
	char *list;

	for (size_t i = 0; i < nitems(operations); i++) {
		json_t *found = match(operations[i].path, path);

		if (found != NULL)
			strv_add_once(&methods, operations[i].method);
		json_decref(found);
	}
	strv_remove(&methods, STREAM_METHOD);
	if (strv_has(&methods, "GET"))
		strv_add(&methods, "HEAD");
	strv_sort(&methods);

	list = strv_join(&methods, ", ");
	strv_free(&methods);
	return list;
}

unsigned
api_route(struct api_call *call, const char *method, const char *path,
    char **why)
{
	bool path_known = false;
	const char *id;

	for (size_t i = 0; i < nitems(operations) && call->args == NULL; i++) {
		json_t *found = match(operations[i].path, path);

		path_known |= found != NULL;
		if (found != NULL && strcmp(operations[i].method, method) == 0)
			*call = (struct api_call){ &operations[i],
				operations[i].steps, NULL, found };
		else
			json_decref(found);
	}
	if (call->args == NULL) {
		*why =
		    xasprintf("there is no operation %s %s; see toyon-api(7)",
			method, path);
		return path_known ? 405 : 404;
	}

	id = json_get_string(call->args, "worktree");
	if (id != NULL && (call->worktree = worktree_find(id, why)) == NULL)
		return 404;
	return 0;
}
