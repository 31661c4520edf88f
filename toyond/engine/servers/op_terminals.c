/* Operations on terminals, which the work sandbox's worker keeps. */

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "lib/loop.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/walls/walls.h"
#include "toyond/engine/worktree/worktree.h"

#define FIELDS 6 /* that describe one */
#define SIZE_LIMIT 10000

static json_int_t
number_at(const struct task *t, size_t index)
{
	return strtonum(task_result(t, index), -1, LLONG_MAX, NULL);
}

static json_t *
describe(const struct task *t, size_t at)
{
	json_int_t code = number_at(t, at + 4);

	return json_pack("{sI sI sI sI so sI}", "id", number_at(t, at), "rows",
	    number_at(t, at + 1), "columns", number_at(t, at + 2), "written",
	    number_at(t, at + 3), "exit",
	    code != -1 ? json_integer(code) : json_null(), "attached",
	    number_at(t, at + 5));
}

static enum step
reply_terminal(struct task *t)
{
	return client_reply(t, describe(t, 0));
}

static enum step
announce(struct task *t)
{
	events_stale("terminals", t->worktree);
	return STEP_NEXT;
}

static enum step
none_if_asleep(struct task *t)
{
	return t->worktree->awake ? STEP_NEXT : client_reply(t, json_array());
}

static enum step
ask_for_list(struct task *t)
{
	struct msg m = msg_new(MSG_TERMINAL_LIST, 0);

	return services_call(t, &m);
}

static enum step
reply_list(struct task *t)
{
	json_t *all = json_array();

	for (size_t at = 0; at + FIELDS <= t->results.n; at += FIELDS)
		json_array_append_new(all, describe(t, at));
	return client_reply(t, all);
}

step_fn *const op_terminals[] = { none_if_asleep, SERVICES, ask_for_list,
	reply_list, NULL };

enum step
terminal_check_size(struct task *t)
{
	json_int_t rows = api_number(t, "rows", 1),
		   columns = api_number(t, "columns", 1);

	if (rows < 1 || rows > SIZE_LIMIT || columns < 1 ||
	    columns > SIZE_LIMIT)
		return task_fail(t, 400,
		    "\"rows\" and \"columns\" must be from 1 to %d",
		    SIZE_LIMIT);
	return STEP_NEXT;
}

static void
put_size(const struct task *t, struct msg *m)
{
	msg_put_u32(m, (uint32_t)api_number(t, "rows", 24));
	msg_put_u32(m, (uint32_t)api_number(t, "columns", 80));
}

/* Only by approved settings, since a shell's startup runs what is in it. */
static void
name_venv(const struct worktree *w, struct strv *env)
{
	const char *venv = settings_venv(&w->project->settings);
	char *files = worktree_files(w);

	if (venv != NULL && strv_getenv(env, "VIRTUAL_ENV") == NULL)
		strv_addf(env, "VIRTUAL_ENV=%s/%s", files, venv);
	free(files);
}

static enum step
open_terminal(struct task *t)
{
	struct msg m = msg_new(MSG_TERMINAL_OPEN, 0);
	const char *term = api_text(t, "term");
	struct strv env = { 0 };

	walls_env(t->worktree, &env);
	name_venv(t->worktree, &env);
	strv_setenv(&env, "TERM", term != NULL ? term : "xterm-256color");
	if (term == NULL)
		strv_setenv(&env, "COLORTERM", "truecolor");
	msg_put_strv(&m, &env);
	strv_free(&env);
	put_size(t, &m);
	return services_call(t, &m);
}

step_fn *const op_terminal_open[] = { terminal_check_size,
	worktree_require_ready, SURVEY_IF_ASLEEP, SERVICES, open_terminal,
	announce, reply_terminal, NULL };

/* Leaves its number in the task's mark. */
static enum step
find_terminal(struct task *t)
{
	t->mark = (uint64_t)strtonum(api_text(t, "terminal"), 1, UINT32_MAX,
	    NULL);
	if (t->mark == 0 || !t->worktree->awake)
		return task_fail(t, 404, "there is no terminal %s",
		    api_text(t, "terminal"));
	return STEP_NEXT;
}

#define TERMINAL find_terminal, SERVICES

static struct msg
about_terminal(const struct task *t, enum msg_type type)
{
	struct msg m = msg_new(type, 0);

	msg_put_u32(&m, (uint32_t)t->mark);
	return m;
}

static enum step
resize(struct task *t)
{
	struct msg m = about_terminal(t, MSG_TERMINAL_RESIZE);

	put_size(t, &m);
	return services_call(t, &m);
}

step_fn *const op_terminal_resize[] = { terminal_check_size, TERMINAL, resize,
	reply_terminal, NULL };

static enum step
type_keys(struct task *t)
{
	struct msg m = about_terminal(t, MSG_TERMINAL_WRITE);
	const char *text = api_text(t, "text");

	msg_put_bytes(&m, text, strlen(text));
	return services_call(t, &m);
}

step_fn *const op_terminal_input[] = { TERMINAL, type_keys, reply_terminal,
	NULL };

static enum step
close_terminal(struct task *t)
{
	struct msg m = about_terminal(t, MSG_TERMINAL_CLOSE);

	return services_call(t, &m);
}

step_fn *const op_terminal_close[] = { TERMINAL, close_terminal, announce,
	reply_terminal, NULL };

static enum step
read_output(struct task *t)
{
	struct msg m = about_terminal(t, MSG_TERMINAL_READ);

	msg_put_u64(&m, (uint64_t)api_number(t, "offset", 0));
	msg_put_bool(&m, api_flag(t, "wait"));
	return services_call(t, &m);
}

static enum step
reply_output(struct task *t)
{
	return client_reply_result(t, REPLY_BYTES,
	    (uint64_t)strtonum(task_result(t, 0), 0, LLONG_MAX, NULL));
}

step_fn *const op_terminal_output[] = { TERMINAL, read_output, reply_output,
	NULL };

static enum step
ask_to_attach(struct task *t, bool counted)
{
	struct msg m = about_terminal(t, MSG_TERMINAL_ATTACH);

	msg_put_bool(&m, counted);
	return services_call(t, &m);
}

static enum step
attach(struct task *t)
{
	return ask_to_attach(t, false);
}

/* A page's terminal must not answer the questions in the scrollback again. */
static enum step
attach_counted(struct task *t)
{
	return ask_to_attach(t, true);
}

step_fn *const op_terminal_attach[] = { TERMINAL, attach,
	client_reply_result_door, NULL };

static enum step
stream_attached(struct task *t)
{
	if (!loop_can_watch(t->fd))
		return task_fail(t, 502, "the sandbox gave no terminal");
	client_stream_socket(t, t->fd);
	t->fd = -1;
	return client_reply(t, json_object());
}

step_fn *const op_terminal_stream[] = { TERMINAL, attach_counted,
	stream_attached, NULL };
