/* Operations on a worktree's dev servers and ports. */

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "lib/terms/home.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/machine/remote.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/servers/supervisor.h"
#include "toyond/engine/worktree/worktree.h"

static const char *const states[SERVER_STATES] = { "starting", "running",
	"failed", "stopping" };

/* From the answer to a MSG_LISTENING, if there was one. */
static json_t *
listening_port(const struct task *t, const char *name)
{
	for (size_t i = 0; i < t->results.n; i += 2) {
		long long port = strtonum(task_result(t, i + 1), 1, 65535,
		    NULL);

		if (port != 0 && strcmp(task_result(t, i), name) == 0)
			return json_integer(port);
	}
	return json_null();
}

static json_t *
describe(const struct task *t, const struct setting_command *entry)
{
	const struct worktree *w = t->worktree;
	const struct server *s = supervisor_find(w, entry);
	char *url = where_url(w, entry), *remote = remote_url(w, entry);
	char *log = entry->unsandboxed ?
	    home_path("logs/%s/%s.log", w->project->id, entry->name) :
	    home_path("worktrees/%s/logs/%s.log", w->id, entry->name);
	json_t *value = json_pack("{ss so sb ss si so ss so si so}", "name",
	    entry->name, "command", json_text(entry->cmd), "sandbox",
	    !entry->unsandboxed, "state",
	    s != NULL ? states[s->state] : "stopped", "port",
	    (int)where_port(w->project, w, entry), "listening",
	    listening_port(t, entry->name), "url", url, "log", json_text(log),
	    "failures", s != NULL ? (int)s->failures : 0, "error",
	    json_text(s != NULL && s->state == SERVER_FAILED ? s->failure :
							       NULL));

	json_object_set_new(value, "remoteUrl", json_text(remote));
	free(remote);
	free(log);
	free(url);
	return value;
}

static enum step
reply_servers(struct task *t)
{
	json_t *all = json_array();

	RUN_FOREACH(entry, t->worktree->project)
		json_array_append_new(all, describe(t, entry));
	return client_reply(t, all);
}

static enum step
ask_where_they_listen(struct task *t)
{
	struct msg m = msg_new(MSG_LISTENING, 0);

	task_tolerate(t);
	return services_call(t, &m);
}

static enum step
list_servers(struct task *t)
{
	static step_fn *const asking[] = { SERVICES, ask_where_they_listen,
		reply_servers, NULL };

	RUN_FOREACH(entry, t->worktree->project) {
		const struct server *s = supervisor_find(t->worktree, entry);

		if (s != NULL && s->worktree != NULL &&
		    s->state == SERVER_RUNNING)
			return task_continue(t, asking);
	}
	return reply_servers(t);
}

step_fn *const op_servers[] = { list_servers, NULL };

static enum step
look(struct task *t)
{
	supervisor_look(t->worktree);
	return STEP_NEXT;
}

/* But not for setup, which may take long. */
static enum step
await_launch(struct task *t)
{
	const struct worktree *w = t->worktree;

	RUN_FOREACH(entry, w->project) {
		const struct server *s = supervisor_find(w, entry);

		if (s != NULL && s->state == SERVER_STARTING && !w->setup.due)
			return task_wait(t, w->project);
	}
	return STEP_NEXT;
}

static enum step
lend_port(struct task *t)
{
	remote_lend(t->worktree);
	return STEP_NEXT;
}

step_fn *const op_visit[] = { worktree_require_ready, look, lend_port,
	await_launch, list_servers, NULL };

static const struct setting_command *
named_entry(const struct task *t)
{
	return where_entry(t->worktree->project, api_text(t, "name"));
}

static enum step
require_entry(struct task *t)
{
	t->project = t->worktree->project;
	if (named_entry(t) != NULL)
		return STEP_NEXT;
	return task_fail(t, 404,
	    "there is no server \"%s\"; toyonctl ps %s lists them",
	    api_text(t, "name"), t->worktree->id);
}

static enum step
restart(struct task *t)
{
	struct server *s = supervisor_find(t->worktree, named_entry(t));

	if (s != NULL)
		supervisor_restart(s);
	return STEP_NEXT;
}

step_fn *const op_server_restart[] = { worktree_require_ready, require_entry,
	look, restart, await_launch, list_servers, NULL };

static enum step
copy_log(struct task *t)
{
	if (named_entry(t) == NULL)
		return require_entry(t);
	return supervisor_job(t, named_entry(t), "server-log", NULL);
}

static enum step
reply_log(struct task *t)
{
	return client_reply_result(t, REPLY_TEXT,
	    (uint64_t)strtonum(task_result(t, 0), 0, LLONG_MAX, NULL));
}

step_fn *const op_server_log[] = { require_entry, copy_log, reply_log, NULL };

static json_int_t
asked_port(const struct task *t)
{
	return json_get_integer(t->args, "port");
}

static enum step
check_connect(struct task *t)
{
	if (!client_is_local(t))
		return task_fail(t, 400,
		    "connect is for the control socket; use toyonctl forward");
	if (asked_port(t) < 1 || asked_port(t) > 65535)
		return task_fail(t, 400, "\"port\" must be from 1 to 65535");
	return STEP_NEXT;
}

static enum step
connect_port(struct task *t)
{
	struct msg m = msg_new(MSG_CONNECT, 0);

	msg_put_str(&m, "");
	msg_put_u32(&m, (uint32_t)asked_port(t));
	return services_call(t, &m);
}

static enum step
reply_connection(struct task *t)
{
	if (t->fd == -1)
		return task_fail(t, 409, "nothing listens on port %d in %s",
		    (int)asked_port(t), t->worktree->id);
	return client_reply_result_door(t);
}

step_fn *const op_connect[] = { check_connect, worktree_require_ready, look,
	SURVEY_IF_ASLEEP, SERVICES, connect_port, reply_connection, NULL };
