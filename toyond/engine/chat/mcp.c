/* The engine's part in MCP. */

#include <stdlib.h>
#include <string.h>

#include "lib/hex.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/chat/mcp.h"
#include "toyond/engine/worktree/worktree.h"

void
mcp_issue_bearer(struct worktree *w)
{
	struct msg m = msg_new(MSG_MCP_BEARER, 0);
	char text[BEARER_LEN + 1];

	hex_random(text, sizeof(text));
	crypto_generichash(w->run.bearer.hash, sizeof(w->run.bearer.hash),
	    (const unsigned char *)text, BEARER_LEN, NULL, 0);

	msg_put_str(&m, text);
	chan_send(w->chat.chan, &m);
	sodium_memzero(text, sizeof(text));
}

static json_t *
bytes_new(const char *bytes, size_t len)
{
	return json_stringn_nocheck(bytes, len);
}

/* A bearer counts only while the process that was given it lives. */
static struct worktree *
find_holder(const char *hash, const char *origin)
{
	struct worktree *w;

	TAILQ_FOREACH(w, &worktrees, entry)
		if (w->run.door != NULL &&
		    sodium_memcmp(w->run.bearer.hash, hash,
			sizeof(w->run.bearer.hash)) == 0 &&
		    (*origin == '\0' || strcmp(origin, w->id) == 0))
			break;
	return w;
}

static enum step
pass_to_chat(struct task *t)
{
	const json_t *body = json_object_get(t->args, "body");
	struct msg m = msg_new(MSG_MCP_HTTP, 0);

	t->worktree = find_holder(json_get_string(t->args, "hash"),
	    json_get_string(t->args, "origin"));
	if (t->worktree == NULL)
		return task_fail(t, 401,
		    "this takes only the bearer that a running agent was "
		    "given, and only from its own worktree or the machine");
	if (chan_queued(t->worktree->chat.chan) > MSG_MAX)
		return task_fail(t, 503, "the chat is busy; try again");

	msg_put_str(&m, json_get_string(t->args, "method"));
	msg_put_str(&m, json_get_string(t->args, "version"));
	msg_put_bytes(&m, json_string_value(body), json_string_length(body));
	json_object_clear(t->args);
	return chat_call(t, &m);
}

static enum step
pass_back(struct task *t)
{
	unsigned status = (unsigned)strtonum(task_result(t, 0), 200, 499, NULL);

	if (status == 0)
		return task_fail(t, 502, "the chat gave no proper answer");
	return client_reply_text(t, status, REPLY_JSON, task_result(t, 1));
}

struct task *
mcp_request(struct msg *m, const struct listener *listener)
{
	static step_fn *const steps[] = { pass_to_chat, pass_back, NULL };
	size_t hash_len, body_len;
	const char *hash = msg_get_bytes(m, &hash_len);
	const char *origin = msg_get_str(m), *method = msg_get_str(m);
	const char *version = msg_get_str(m);
	const char *body = msg_get_bytes(m, &body_len);
	struct task *t;

	if (!msg_end(m) || hash_len != sizeof(struct bearer))
		return NULL;

	t = task_new(steps, listener);
	json_object_update_new(t->args,
	    json_pack("{so so so so so}", "hash", bytes_new(hash, hash_len),
		"origin", json_text(origin), "method", json_text(method),
		"version", json_text(version), "body",
		bytes_new(body, body_len)));
	return t;
}

void
mcp_answer(struct worktree *w, uint32_t id, bool failed, char *text)
{
	struct msg m = msg_new(MSG_TOOL_RESULT, id);

	msg_put_bool(&m, failed);
	msg_put_str(&m, text);
	chan_send(w->chat.chan, &m);
	free(text);
}

/* Less than the user is shown: not its files' path, its plan or its errors. */
static json_t *
describe(const struct worktree *w, const struct worktree *asker)
{
	static const char *const keys[] = { "id", "title", "branch", "agent",
		"mode", "state", "transcript" };
	json_t *all = worktree_to_json(w), *some = json_object();

	for (size_t i = 0; i < nitems(keys); i++)
		json_object_set(some, keys[i], json_object_get(all, keys[i]));
	json_object_set_new(some, "yours", json_boolean(w == asker));
	json_decref(all);
	return some;
}

bool
mcp_handle_worktrees(void *arg, struct msg *m)
{
	struct worktree *asker = arg, *w;
	json_t *list;

	if (!msg_end(m))
		return false;

	list = json_array();
	worktree_read_archive();
	TAILQ_FOREACH(w, &worktrees, entry)
		if (w->project == asker->project)
			json_array_append_new(list, describe(w, asker));
	mcp_answer(asker, m->id, false, json_dumps(list, JSON_COMPACT));
	json_decref(list);
	return true;
}
