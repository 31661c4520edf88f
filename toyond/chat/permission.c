/* The agent's requests for permission. */

#include <sys/queue.h>

#include <stdlib.h>
#include <string.h>

#include "lib/xmalloc.h"
#include "toyond/chat/decode.h"
#include "toyond/chat/describe.h"
#include "toyond/chat/permission.h"
#include "toyond/chat/plan.h"
#include "toyond/chat/queue.h"
#include "toyond/chat/report.h"
#include "toyond/chat/rpc.h"
#include "toyond/chat/steer.h"
#include "toyond/chat/targets.h"
#include "toyond/chat/ticket.h"

#define ASKINGS_MAX 256
#define TARGET_SHOWN (4 * KB)

struct asking {
	TAILQ_ENTRY(asking) entry;
	json_t *id;
	json_t *allow, *reject; /* the ids of those options, or NULL */

	struct tool tool; /* as it was when asked, whatever follows */
	struct targets targets;
	struct permit_request request;
	struct ticket *ticket; /* while the user is asked */
};

static TAILQ_HEAD(, asking) askings = TAILQ_HEAD_INITIALIZER(askings);
static size_t asking_count;

static const struct conversation *conversation;
static bool refused;

static void
forget(struct asking *a)
{
	TAILQ_REMOVE(&askings, a, entry);
	asking_count--;
	json_decref(a->id);
	json_decref(a->allow);
	json_decref(a->reject);
	targets_free(&a->targets);
	tool_free(&a->tool);
	free(a);
}

void
permission_dismiss(json_t *id)
{
	rpc_reply(id,
	    json_pack("{s:{s:s}}", "outcome", "outcome", "cancelled"));
}

static void
choose(struct asking *a, json_t *option)
{
	if (option == NULL)
		permission_dismiss(a->id);
	else
		rpc_reply(a->id,
		    json_pack("{s:{s:s, s:O}}", "outcome", "outcome",
			"selected", "optionId", option));
	forget(a);
}

static void
refuse(struct asking *a, struct permit_verdict verdict)
{
	json_t *target = decode_excerpt(verdict.target, TARGET_SHOWN);

	report_refusal(verdict.what, json_string_value(target), verdict.reason);
	refused = true;
	choose(a, a->reject);
	steer_remark("Toyon refused this %s (%s): %s. Go on without it.",
	    verdict.what, json_string_value(target), verdict.reason);
	json_decref(target);
}

static void
user_answered(void *arg, const char *option, const char *text)
{
	struct asking *a = arg;
	bool allowed;

	if (option == NULL) {
		refuse(a, permit_refuse(&a->request, text));
		return;
	}
	allowed = strcmp(option, "allow") == 0;
	refused = refused || !allowed;
	choose(a, allowed ? a->allow : a->reject);
	if (*text == '\0')
		return;
	steer_remark("The user %s your request, and said: %s",
	    allowed ? "allowed" : "denied", text);
	steer_insist();
}

static void
ask_user(struct asking *a)
{
	char *text = describe_request(&a->request, &a->tool);
	json_t *shown = a->tool.shown;

	if (queue_spend_grant(text))
		choose(a, a->allow);
	else if (a->tool.too_large ||
	    (a->ticket = ticket_raise("permission", text, NULL,
		 json_pack("{s:O, s:O, s:O}", "tool",
		     json_object_get(shown, "id"), "title",
		     json_object_get(shown, "title"), "kind",
		     json_object_get(shown, "kind")),
		 user_answered, a)) == NULL)
		refuse(a,
		    permit_refuse(&a->request,
			"it is too large to show to the user; do it in parts"));
	free(text);
}

/* The work will start in another process, so this one is told no. */
static void
take_plan(struct asking *a)
{
	plan_offer(json_string_value(a->tool.plan));
	tool_conclude(&a->tool);
	choose(a, a->reject);
}

static void
decide(void *arg)
{
	struct asking *a = arg;
	struct permit_verdict verdict;

	a->request.targets = a->targets.list;
	a->request.count = a->targets.paths.n;
	verdict = permit(conversation->mode, &a->request);

	if (verdict.outcome == PERMIT_REFUSE)
		refuse(a, verdict);
	else if (a->request.act == ACT_PLAN)
		take_plan(a);
	else if (a->allow == NULL)
		refuse(a,
		    permit_refuse(&a->request,
			"the agent offered no way to allow it just once"));
	else if (verdict.outcome == PERMIT_ASK)
		ask_user(a);
	else
		choose(a, a->allow);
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

/* What it holds counts for more than what the agent calls it. */
static enum permit_act
act_of(const struct tool *tool)
{
	const json_t *shown = tool->shown;

	if (tool_writes(tool))
		return ACT_WRITE;
	if (tool->command != NULL || decode_is(shown, "kind", "execute"))
		return ACT_COMMAND;
	if (decode_is(shown, "kind", "switch_mode") &&
	    (tool->plan != NULL || conversation->mode == MODE_PLAN))
		return ACT_PLAN;
	if (decode_is(shown, "kind", "read") ||
	    decode_is(shown, "kind", "search"))
		return ACT_READ;
	return ACT_OTHER;
}

void
permission_ask(json_t *id, json_t *params)
{
	const struct tool *tool;
	struct asking *a;

	if (asking_count == ASKINGS_MAX) {
		permission_dismiss(id);
		return;
	}
	tool = tool_update(json_object_get(params, "toolCall"));

	a = xcalloc(1, sizeof(*a));
	a->id = json_incref(id);
	a->allow = find_option(params, "allow_once");
	a->reject = find_option(params, "reject_once");
	a->tool = tool_copy(tool);
	a->request = (struct permit_request){ .act = act_of(tool),
		.title = json_get_string(a->tool.shown, "title"),
		.command = a->tool.command,
		.unbounded = tool->unbounded };
	TAILQ_INSERT_TAIL(&askings, a, entry);
	asking_count++;

	if (a->request.act == ACT_WRITE && tool->paths.n > 0)
		targets_resolve(&a->targets, &tool->paths, decide, a);
	else
		decide(a);
}

void
permission_withdraw(const json_t *id, const char *why)
{
	struct asking *a, *next;

	TAILQ_FOREACH_SAFE(a, &askings, entry, next) {
		if (id != NULL && !json_equal(id, a->id))
			continue;
		ticket_withdraw(a->ticket, why);
		choose(a, NULL);
	}
}

void
permission_reconsider(void)
{
	struct asking *a, *next;

	TAILQ_FOREACH_SAFE(a, &askings, entry, next) {
		if (a->ticket == NULL || conversation->mode != MODE_AUTO)
			continue;
		ticket_withdraw(a->ticket, "allowed, as the mode is now auto");
		decide(a);
	}
}

bool
permission_take_refused(void)
{
	bool was = refused;

	refused = false;
	return was;
}

void
permission_open(int door, const struct conversation *c)
{
	conversation = c;
	targets_open(door, c->folder);
}

void
permission_close(void)
{
	struct asking *a, *next;

	TAILQ_FOREACH_SAFE(a, &askings, entry, next) {
		ticket_orphan(a->ticket);
		forget(a);
	}
	targets_close();
}
