/* Starting dev servers, trying them again, and stopping them. */

#include <stdlib.h>
#include <string.h>

#include "lib/loop.h"
#include "lib/system/process.h"
#include "lib/terms/home.h"
#include "lib/xmalloc.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/servers/supervisor.h"
#include "toyond/engine/store.h"
#include "toyond/engine/walls/blame.h"
#include "toyond/engine/walls/walls.h"
#include "toyond/engine/worktree/worktree.h"

#define UNSEEN_MS (2 * 60 * 60 * 1000)

#define FIRST_PAUSE_MS 250U /* before another try; it doubles */
#define TRIES_MAX 8
#define STEADY_MS 30000 /* a run so long is in no crash loop */

static LIST_HEAD(, server) servers;

static void start(struct server *);
static void note_failure(struct server *, const char *why, bool may_pass);

static bool
is_looked_at(const struct worktree *w)
{
	return w->unseen != NULL && w->phase <= PHASE_READY && !w->removing;
}

/* Its run entry, if it should be running. */
static const struct setting_command *
wanted_as(const struct server *s)
{
	const struct setting_command *entry = where_entry(s->project, s->name);
	const struct worktree *w;

	if (entry == NULL || entry->unsandboxed != (s->worktree == NULL))
		return NULL;
	if (s->worktree != NULL)
		return is_looked_at(s->worktree) ? entry : NULL;

	TAILQ_FOREACH(w, &worktrees, entry)
		if (w->project == s->project && is_looked_at(w))
			return entry;
	return NULL;
}

/* Why the managed policy keeps it from running, for the caller to free. */
static char *
barred(const struct setting_command *entry)
{
	return entry->unsandboxed ?
	    policy_forbids(&managed, POLICY_UNSANDBOXED, NULL) :
	    NULL;
}

static char *
recipe_of(const struct server *s, const struct setting_command *entry)
{
	struct strv parts = { 0 };
	char *recipe;

	if (s->worktree != NULL)
		walls_env(s->worktree, &parts);
	strv_addf(&parts, "%u %s", where_port(s->project, s->worktree, entry),
	    entry->cmd);
	recipe = strv_join(&parts, "\n");
	strv_free(&parts);
	return recipe;
}

static void
announce(const struct server *s)
{
	task_wake(s->project);
	if (s->worktree != NULL)
		events_stale("servers", s->worktree);
	else
		events_stale_in("servers", s->project);
}

static void
set_state(struct server *s, enum server_state state)
{
	s->state = state;
	announce(s);
}

static void
server_free(struct server *s)
{
	announce(s);
	LIST_REMOVE(s, entry);
	loop_free(&s->retry);
	free(s->name);
	free(s->recipe);
	free(s->failure);
	free(s);
}

/* NULL if its worktree has gone. */
static struct server *
server_of(const struct task *t)
{
	struct server *s;

	LIST_FOREACH(s, &servers, entry)
		if (s->task == t->id)
			break;
	return s;
}

enum step
supervisor_job(struct task *t, const struct setting_command *entry,
    const char *job, const char *const *more_args)
{
	struct strv args = { 0 }, env = { 0 };
	enum step next;

	strv_add(&args, entry->name);
	strv_add(&args, entry->unsandboxed ? "machine" : "sandbox");
	strv_extend(&args, more_args);
	if (entry->unsandboxed) {
		where_add_machine_env(t->project, &env);
		next = sandboxd_job_for(t,
		    &(struct spec){ .id = "errand",
			.project = t->project->id,
			.root = t->project->root,
			.env = env },
		    job, strv_list(&args));
	} else
		next = sandboxd_job(t, job, strv_list(&args));
	strv_free(&env);
	strv_free(&args);
	return next;
}

static enum step
launch(struct task *t)
{
	struct server *s = server_of(t);
	const struct setting_command *entry = s != NULL ? wanted_as(s) : NULL;
	enum step next;
	char *port, *why;

	if (entry == NULL)
		return STEP_END;
	if ((why = barred(entry)) != NULL) {
		note_failure(s, why, false);
		free(why);
		return STEP_END;
	}

	port = xasprintf("%u", where_port(s->project, s->worktree, entry));
	next = supervisor_job(t, entry, "serve", ARGV(entry->cmd, port));
	free(port);
	if (!t->calling)
		return next;

	if (s->worktree != NULL)
		s->worktree->awake = true;
	free(s->recipe);
	s->recipe = recipe_of(s, entry);
	s->started = store_now();
	s->launched = true;
	set_state(s, SERVER_RUNNING);
	return next;
}

static void
on_retry(int fd, short what, void *arg)
{
	start(arg);
}

static void
note_failure(struct server *s, const char *why, bool may_pass)
{
	if (s->launched && store_now() - s->started >= STEADY_MS)
		s->failures = 0;
	xstrset(&s->failure, why);
	set_state(s, SERVER_FAILED);

	if (may_pass && s->failures < TRIES_MAX)
		loop_after(s->retry, FIRST_PAUSE_MS << s->failures);
	s->failures++;
}

static enum step
judge_exit(struct task *t)
{
	const char *code = task_result(t, 0), *output = task_result(t, 1);
	struct server *s = server_of(t);
	struct buf why = { 0 };

	if (s == NULL || s->state != SERVER_RUNNING)
		return STEP_END;

	buf_addf(&why, "%s exited with status %s%s", s->name, code,
	    process_exit_remark((int)strtonum(code, 0, 255, NULL)));
	if (strcmp(code, "0") == 0)
		buf_adds(&why, "; a server must stay in the foreground");
	if (*output != '\0')
		buf_addf(&why, "\n%s", output);
	if (s->worktree != NULL) {
		blame_output(&why, output, home_user(), home_dir(),
		    s->project->root);
		refusals_blame(s->worktree, s->started, &why);
	}
	note_failure(s, buf_str(&why), strcmp(code, "0") != 0);
	buf_free(&why);
	return STEP_END;
}

static void
run_failed(struct task *t, unsigned status, const char *why)
{
	struct server *s = server_of(t);

	if (s == NULL || (s->launched && s->state != SERVER_RUNNING))
		return;

	/* Most likely its sandbox was rebuilt, which is no crash. */
	if (s->launched && !s->interrupted) {
		s->interrupted = true;
		set_state(s, SERVER_STARTING);
	} else
		note_failure(s, why, true);
}

static void
run_ended(struct task *t)
{
	struct server *s = server_of(t);

	if (s == NULL)
		return;
	s->task = 0;
	s->launched = false;
	if (wanted_as(s) == NULL)
		server_free(s);
	else if (s->state != SERVER_FAILED)
		start(s);
}

static void
start(struct server *s)
{
	static step_fn *const inside[] = { setup_await, SURVEY_IF_ASLEEP,
		launch, judge_exit, NULL };
	static step_fn *const outside[] = { SURVEY, launch, judge_exit, NULL };
	static const struct listener listener = { NULL, run_failed, run_ended };
	struct task *t = task_new(s->worktree != NULL ? inside : outside,
	    &listener);

	t->project = s->project;
	t->worktree = s->worktree;
	s->task = t->id;
	event_del(s->retry);
	set_state(s, SERVER_STARTING);
}

/* What comes after the run is for run_ended to decide. */
static void
end_run(struct server *s, enum server_state meanwhile)
{
	if (s->state == SERVER_RUNNING)
		sandboxd_end_job(s->task);
	set_state(s, meanwhile);
}

void
supervisor_restart(struct server *s)
{
	s->failures = 0;
	xstrset(&s->failure, NULL);
	xstrset(&s->recipe, NULL);
	if (s->task == 0)
		start(s);
	else
		end_run(s, SERVER_STARTING);
}

static bool
is_outdated(const struct server *s, const struct setting_command *entry)
{
	char *recipe = recipe_of(s, entry), *why = barred(entry);
	bool outdated = s->recipe != NULL &&
	    (why != NULL || strcmp(recipe, s->recipe) != 0);

	free(why);
	free(recipe);
	return outdated;
}

/* Brings the project's own servers, and this worktree's, into line. */
static void
review(const struct worktree *w, bool retry)
{
	struct server *s, *next;

	LIST_FOREACH_SAFE(s, &servers, entry, next) {
		const struct setting_command *entry;

		if (s->project != w->project ||
		    (s->worktree != NULL && s->worktree != w))
			continue;

		if (retry)
			s->interrupted = false;
		if ((entry = wanted_as(s)) == NULL && !s->launched)
			server_free(s);
		else if (entry == NULL)
			end_run(s, SERVER_STOPPING);
		else if (s->state == SERVER_STOPPING ||
		    (retry && s->state == SERVER_FAILED) ||
		    is_outdated(s, entry))
			supervisor_restart(s);
	}
}

struct server *
supervisor_find(const struct worktree *w, const struct setting_command *entry)
{
	struct server *s;

	LIST_FOREACH(s, &servers, entry)
		if (s->project == w->project &&
		    s->worktree == (entry->unsandboxed ? NULL : w) &&
		    strcmp(s->name, entry->name) == 0)
			break;
	return s;
}

static void
add_missing(struct worktree *w)
{
	RUN_FOREACH(entry, w->project) {
		struct server *s;

		if (!is_looked_at(w) || supervisor_find(w, entry) != NULL)
			continue;
		s = xcalloc(1, sizeof(*s));
		s->project = w->project;
		s->worktree = entry->unsandboxed ? NULL : w;
		s->name = xstrdup(entry->name);
		s->retry = loop_timer(on_retry, s);
		LIST_INSERT_HEAD(&servers, s, entry);
		start(s);
	}
}

static void
on_unseen(int fd, short what, void *arg)
{
	supervisor_rest(arg);
}

void
supervisor_look(struct worktree *w)
{
	if (w->unseen == NULL)
		w->unseen = loop_timer(on_unseen, w);
	loop_after(w->unseen, UNSEEN_MS);
	review(w, false);
	add_missing(w);
}

void
supervisor_files_changed(struct worktree *w)
{
	struct server *s;

	RUN_FOREACH(entry, w->project)
		if (entry->restarts && !entry->unsandboxed &&
		    (s = supervisor_find(w, entry)) != NULL &&
		    (s->state == SERVER_RUNNING || s->state == SERVER_FAILED))
			supervisor_restart(s);
}

void
supervisor_renew(struct worktree *w)
{
	if (w->busy)
		where_tell_agent(w);
	review(w, true);
	add_missing(w);
}

void
supervisor_rest(struct worktree *w)
{
	loop_free(&w->unseen);
	review(w, false);
	services_hang_up(w);
}

void
supervisor_forget(struct worktree *w)
{
	struct server *s, *next;

	supervisor_rest(w);
	LIST_FOREACH_SAFE(s, &servers, entry, next)
		if (s->worktree == w)
			server_free(s);
}
