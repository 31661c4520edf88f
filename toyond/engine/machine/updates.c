/* Learning of a newer version, every six hours. */

#include <stdlib.h>
#include <string.h>

#include "lib/log.h"
#include "lib/loop.h"
#include "lib/version.h"
#include "lib/xmalloc.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/events.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/machine/package.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/machine/updates.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/store.h"
#include "toyond/engine/walls/walls.h"

#define KIND "updates"
#define RECORD "last"
#define SITE "update-check"
#define INTERVAL_MS (6 * 60 * 60 * 1000)

/* The request that started the daemon goes first. */
#define DELAY_MS 1000

#define NAMELESS \
	"this build has no package name, so it never checks for updates"

static int64_t checked;	  /* when the last check began, however it went */
static char *latest;	  /* from the last that succeeded, or NULL */
static uint32_t checking; /* the task that asks npm */
static struct event *timer;

static const char *
load(const char *id, json_t *record)
{
	const char *package = json_get_string(record, "package");

	/* Another build may have used this folder. */
	if (package != NULL && strcmp(package, package_name) == 0) {
		checked = json_get_integer(record, "checked");
		xstrset(&latest, json_get_string(record, "latest"));
	}
	return NULL;
}

static void
save(void)
{
	store_save(KIND, RECORD,
	    json_pack("{ss sI ss*}", "package", package_name, "checked",
		(json_int_t)checked, "latest", latest));
}

/* Why no check is made unasked, for the caller to free; or NULL. */
static char *
why_off(void)
{
	const char *wish = getenv("TOYON_UPDATES");
	char *why = policy_forbids(&managed, POLICY_UPDATES, NULL);

	if (why == NULL && *package_name == '\0')
		why = xstrdup(NAMELESS);
	if (why == NULL && wish != NULL && strcmp(wish, "off") == 0)
		why = xstrdup("TOYON_UPDATES is off, so only toyonctl update "
			      "checks");
	return why;
}

static bool
is_on(void)
{
	char *why = why_off();
	bool on = why == NULL;

	free(why);
	return on;
}

void
updates_schedule(void)
{
	int64_t left = checked + INTERVAL_MS - store_now();

	events_stale("update", NULL);
	if (!is_on())
		event_del(timer);
	else if (left < DELAY_MS ||
	    left > INTERVAL_MS) /* the clock was set back */
		loop_after(timer, DELAY_MS);
	else
		loop_after(timer, (unsigned)left);
}

static enum step
require_allowed(struct task *t)
{
	if (managed_require(t, POLICY_UPDATES, NULL) == STEP_END)
		return STEP_END;
	if (*package_name == '\0')
		return task_fail(t, 409,
		    NAMELESS "; get a newer Toyon the way you got this one");
	return STEP_NEXT;
}

/* Checks share one site, so they take turns. */
static enum step
ask_npm(struct task *t)
{
	struct spec spec = { .id = SITE, .agent = SITE };
	enum step next;

	if (checking != t->id && task_exists(checking))
		return task_wait(t, task_by_id(checking));
	checking = t->id;
	checked = store_now();
	save();
	updates_schedule();

	if ((next = walls_require_npm(t)) != STEP_NEXT)
		return next;
	walls_registries(&spec.hosts);
	next = sandboxd_job_for(t, &spec, "latest", ARGV(package_name));
	strv_free(&spec.hosts);
	return next;
}

static enum step
remember(struct task *t)
{
	xstrset(&latest, task_result(t, 0));
	save();
	events_stale("update", NULL);
	return STEP_NEXT;
}

/* Nobody asked, so only the log hears of it. */
static void
log_failure(struct task *t, unsigned status, const char *why)
{
	log_info("%s", why);
	if (checking != t->id && is_on())
		loop_after(timer, INTERVAL_MS);
}

static void
on_due(int fd, short what, void *arg)
{
	static step_fn *const steps[] = { SURVEY, require_allowed, ask_npm,
		remember, NULL };
	static const struct listener quiet = { .failed = log_failure };

	task_new(steps, &quiet);
}

void
updates_init(void)
{
	timer = loop_timer(on_due, NULL);
	if (*package_name != '\0')
		store_load(KIND, load);
}

static bool
is_behind(void)
{
	return latest != NULL && version_is_newer(latest, TOYON_VERSION);
}

static char *
advice(void)
{
	return xasprintf("Toyon %s is out; this is %s. Install it the way you "
			 "installed this one (npm install -g %s, the new .deb, "
			 "or git pull and "
			 "make install), then run toyonctl restart.",
	    latest, TOYON_VERSION, package_name);
}

char *
updates_describe(void)
{
	char *why = why_off();

	if (why != NULL)
		return why;
	return is_behind() ?
	    advice() :
	    xasprintf("npm's registry is asked about %s every six hours",
		package_name);
}

static enum step
reply(struct task *t, bool behind)
{
	char *text = behind ? advice() : NULL;
	json_t *answer = json_pack("{ss ss? ss?}", "current", TOYON_VERSION,
	    "latest", behind ? latest : NULL, "advice", text);

	free(text);
	return client_reply(t, answer);
}

/* Whoever turned the checks off wants no notice of an earlier one either. */
static enum step
reply_known(struct task *t)
{
	return reply(t, is_behind() && is_on());
}

static enum step
reply_found(struct task *t)
{
	return reply(t, is_behind());
}

step_fn *const op_update[] = { MANAGED, reply_known, NULL };
step_fn *const op_update_check[] = { SURVEY, require_allowed, ask_npm, remember,
	reply_found, NULL };
