/* The agent's requests for permission. */

#include <sys/queue.h>

#include <stdlib.h>

#include "lib/chan.h"
#include "lib/home.h"
#include "lib/loop.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/chat/decode.h"
#include "toyond/chat/permission.h"
#include "toyond/chat/permit.h"
#include "toyond/chat/report.h"
#include "toyond/chat/rpc.h"
#include "toyond/chat/tool.h"

#define QUESTIONS_MAX 256
#define RESOLVE_MS 20000

struct question {
	TAILQ_ENTRY(question) entry;
	json_t *id;
	json_t *allow, *reject; /* the ids of those options, or NULL */
	char *title;

	struct permit_request request;
	struct permit_target *targets;
	struct strv paths; /* which the targets point into */
	size_t resolved;   /* how many of them */
};

/* In the order asked.  The door is working on one path of the first. */
static TAILQ_HEAD(, question) questions = TAILQ_HEAD_INITIALIZER(questions);
static size_t question_count;

static struct {
	struct chan *chan;
	struct event *deadline;
	uint32_t asked; /* the id of the last MSG_RESOLVE */
	const char *folder;
} door;

static enum mode mode;

static void
forget(struct question *q)
{
	TAILQ_REMOVE(&questions, q, entry);
	question_count--;
	json_decref(q->id);
	json_decref(q->allow);
	json_decref(q->reject);
	strv_free(&q->paths);
	free(q->targets);
	free(q->title);
	free(q);
}

void
permission_dismiss(json_t *id)
{
	rpc_reply(
	    id, json_pack("{s:{s:s}}", "outcome", "outcome", "cancelled"));
}

static void
answer(struct question *q)
{
	struct permit_verdict verdict = permit(mode, &q->request);
	json_t *option = verdict.allowed ? q->allow : q->reject;

	if (!verdict.allowed)
		report_refusal(verdict.what, verdict.target, verdict.reason);
	else if (option == NULL) {
		report_refusal(q->request.writes ? "write" : "command",
		    q->title, "the agent offered no way to allow it just once");
		option = q->reject;
	}

	if (option == NULL)
		permission_dismiss(q->id);
	else
		rpc_reply(q->id,
		    json_pack("{s:{s:s, s:O}}", "outcome", "outcome",
			"selected", "optionId", option));
	forget(q);
}

/* Answers what can be answered, and asks the door about the next path. */
static void
advance(void)
{
	struct question *q, *next;

	event_del(door.deadline);
	TAILQ_FOREACH_SAFE(q, &questions, entry, next) {
		if (q->resolved < q->paths.n && door.chan != NULL) {
			chan_send_str(door.chan, MSG_RESOLVE, ++door.asked,
			    q->paths.v[q->resolved]);
			loop_after(door.deadline, RESOLVE_MS);
			return;
		}
		answer(q);
	}
}

static bool
handle_resolved(void *arg, struct msg *m)
{
	struct question *q = TAILQ_FIRST(&questions);
	const char *path = msg_get_str(m);
	enum access access = msg_get_below(m, ACCESS_KINDS);

	if (!msg_end(m))
		return false;
	if (q == NULL || m->id != door.asked)
		return true;

	xstrset(&q->paths.v[q->resolved], path);
	q->targets[q->resolved] = (struct permit_target){
		q->paths.v[q->resolved], true, access
	};
	q->resolved++;
	advance();
	return true;
}

/* A path that stays unresolved is refused. */
static void
give_up(int fd, short what, void *arg)
{
	if (!TAILQ_EMPTY(&questions))
		answer(TAILQ_FIRST(&questions));
	advance();
}

static bool
handle_failed(void *arg, struct msg *m)
{
	if (m->id == door.asked)
		give_up(-1, 0, NULL);
	return true;
}

static const struct msg_rule from_door[] = {
	{ MSG_RESOLVED, MSG_NO_FD, handle_resolved },
	{ MSG_FAILED, MSG_NO_FD, handle_failed },
	{ MSG_NONE },
};

static void
door_closed(void *arg)
{
	chan_free(&door.chan);
	advance();
}

/* By kind, as ids and order vary.  Never "always": it would stop asking. */
static json_t *
find_option(const json_t *params, const char *kind)
{
	json_t *option;
	size_t i;

	json_array_foreach(json_object_get(params, "options"), i, option)
		if (decode_is(option, "kind", kind) &&
		    json_get_string(option, "optionId") != NULL)
			return json_incref(json_object_get(option, "optionId"));
	return NULL;
}

static void
add_targets(struct question *q, const struct tool *tool)
{
	STRV_FOREACH(path, &tool->paths) {
		if (path[0] == '/')
			strv_add(&q->paths, path);
		else if (text_starts(path, "~/"))
			strv_addf(&q->paths, "%s%s", home_user(), path + 1);
		else
			strv_addf(&q->paths, "%s/%s", door.folder, path);
	}

	q->targets = xcalloc(q->paths.n + 1, sizeof(*q->targets));
	for (size_t i = 0; i < q->paths.n; i++)
		q->targets[i].path = q->paths.v[i];
	q->request.targets = q->targets;
	q->request.count = q->paths.n;
	q->request.unbounded = tool->unbounded;
}

void
permission_ask(json_t *id, json_t *params)
{
	const struct tool *tool;
	struct question *q;

	if (question_count == QUESTIONS_MAX) {
		permission_dismiss(id);
		return;
	}
	tool = tool_update(json_object_get(params, "toolCall"));

	q = xcalloc(1, sizeof(*q));
	q->id = json_incref(id);
	q->allow = find_option(params, "allow_once");
	q->reject = find_option(params, "reject_once");
	q->title = xstrdup(json_get_string(tool->shown, "title"));
	q->request.title = q->title;
	if ((q->request.writes = tool_writes(tool)))
		add_targets(q, tool);

	TAILQ_INSERT_TAIL(&questions, q, entry);
	if (++question_count == 1)
		advance();
}

void
permission_dismiss_all(void)
{
	struct question *q, *next;

	TAILQ_FOREACH_SAFE(q, &questions, entry, next) {
		permission_dismiss(q->id);
		forget(q);
	}
}

void
permission_open(int fd, const char *folder, enum mode new_mode)
{
	door.chan = chan_new(
	    fd, "the sandbox's worker", from_door, door_closed, NULL);
	door.deadline = loop_timer(give_up, NULL);
	door.folder = folder;
	mode = new_mode;
}

void
permission_close(void)
{
	struct question *q, *next;

	TAILQ_FOREACH_SAFE(q, &questions, entry, next)
		forget(q);
	chan_free(&door.chan);
	loop_free(&door.deadline);
}
