/* The life of the chat's agent: started on demand, prompted, stopped. */

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/loop.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/chat/decode.h"
#include "toyond/chat/failure.h"
#include "toyond/chat/handshake.h"
#include "toyond/chat/permission.h"
#include "toyond/chat/plan.h"
#include "toyond/chat/prompt.h"
#include "toyond/chat/question.h"
#include "toyond/chat/queue.h"
#include "toyond/chat/quota.h"
#include "toyond/chat/report.h"
#include "toyond/chat/rpc.h"
#include "toyond/chat/session.h"
#include "toyond/chat/steer.h"
#include "toyond/chat/tool.h"
#include "toyond/chat/update.h"

/* How long it has to obey a cancel, or to exit after closing its output. */
#define GRACE_MS 5000

enum state {
	OFF,
	WANTED,	 /* the engine is installing or starting it */
	OPENING, /* the handshake */
	READY,
	LOST,	 /* it says no more, and is probably exiting */
	UNWANTED /* its end has been asked for, or has come */
};

static struct conversation *conversation;
static const struct session_listener *listener;
static struct event *grace;

static struct run {
	enum state state;
	int streams[3]; /* until the rpc takes them */
	uint32_t stream_count;
	char *session; /* once it has been ready */
	bool instructed;
	bool steers, takes_pictures;
	bool prompted; /* and has not answered */
	bool expired, replaced;
	bool cancelling;

	/* Set when the end is our doing. */
	bool stopped;
	char *why;
	bool failure;
	bool explained; /* by the agent, so its error output adds nothing */
} run;

static void
tell_engine(enum msg_type type)
{
	struct msg m = msg_new(type, 0);

	report_send(&m);
}

static void
stop(const char *why, bool failure)
{
	if (run.state == UNWANTED)
		return;
	run.state = UNWANTED;
	run.stopped = true;
	run.failure = failure;
	xstrset(&run.why, why);

	event_del(grace);
	handshake_abandon();
	tell_engine(MSG_AGENT_UNWANTED);
}

static void
grace_over(int fd, short what, void *arg)
{
	if (run.cancelling)
		stop("the agent did not stop when asked, so Toyon ended it",
		    false);
	else
		stop("the agent closed its output", true);
}

/* Before the handshake ends nothing is ours, so a load's replay is dropped. */
static bool
is_ours(const json_t *params)
{
	return decode_is(params, "sessionId", run.session);
}

static void
handle_update(json_t *params)
{
	const json_t *update = json_object_get(params, "update");

	if (is_ours(params) ||
	    (run.state == OPENING &&
		decode_is(update, "sessionUpdate",
		    "available_commands_update")))
		update_record(update);
}

static bool
may_ask(const json_t *params)
{
	return is_ours(params) && run.state == READY && !run.cancelling;
}

static void
handle_permission(json_t *id, json_t *params)
{
	if (may_ask(params))
		permission_ask(id, params);
	else
		permission_dismiss(id);
	if (plan_offered())
		session_cancel();
}

static void
handle_question(json_t *id, json_t *params)
{
	if (may_ask(params))
		question_ask(id, params);
	else
		question_dismiss(id);
}

static void
withdraw(const json_t *id, const char *why)
{
	permission_withdraw(id, why);
	question_withdraw(id, why);
}

static void
handle_withdrawal(json_t *params)
{
	const json_t *id = json_object_get(params, "requestId");

	quota_chore();
	if (id != NULL && run.state == READY)
		withdraw(id, "the agent no longer asks");
}

static void
handle_other(const char *method, json_t *params)
{
	const struct profile *profile = conversation->profile;
	char *remark = NULL;

	if (profile != NULL && profile->remark != NULL && is_ours(params))
		remark = profile->remark(method, params);
	if (remark != NULL)
		report_text("note", "%s", remark);
	free(remark);
}

static void
lost(const char *fault)
{
	char *why;

	if (fault != NULL) {
		why = xasprintf("the agent %s", fault);
		stop(why, true);
		free(why);
	} else if (run.state != UNWANTED) {
		/* The engine is about to say how it ended. */
		run.state = LOST;
		handshake_abandon();
		loop_after(grace, GRACE_MS);
	}
}

static const struct rpc_method from_agent[] = {
	{ "session/update", .notification = handle_update },
	{ "session/request_permission", .request = handle_permission },
	{ "elicitation/create", .request = handle_question },
	{ "$/cancel_request", .notification = handle_withdrawal },
	{ NULL },
};

static const struct rpc_peer agent = { from_agent, handle_other, lost };

static void
handshake_failed(const char *why, bool answered)
{
	run.explained = answered;
	stop(why, true);
}

static void
handshake_opened(const char *session, const json_t *about)
{
	int steers = false, pictures = false;

	json_unpack((json_t *)about, "{s:{s:{s:b}}}", "_meta", "steering",
	    "supported", &steers);
	json_unpack((json_t *)about, "{s:{s:{s:b}}}", "agentCapabilities",
	    "promptCapabilities", "image", &pictures);
	run.steers = steers;
	run.takes_pictures = pictures;
	run.session = xstrdup(session);
	run.state = READY;
	listener->ready();
}

static void
prompt_answered(json_t *result, json_t *error)
{
	const char *reason = json_get_string(result, "stopReason");
	char *why;

	/* Being ended is no reason for the turn to end, if another goes on. */
	if (run.replaced && !decode_is(result, "stopReason", "end_turn"))
		return;

	why = error != NULL ? failure_explain(conversation, error) : NULL;
	run.prompted = false;
	steer_aim(NULL);
	if (run.state == READY)
		event_del(grace);
	if (run.cancelling || error != NULL)
		tool_abandon_all();
	run.cancelling = false;

	/* Only a new process can be given the key that the user now sets. */
	if (failure_is_sign_in(error))
		stop(NULL, false);

	if (reason == NULL || !text_is_id(reason))
		reason = "end_turn";
	listener->answered(reason, why);
	free(why);
}

void
session_init(struct conversation *c, const struct session_listener *l)
{
	conversation = c;
	listener = l;
	grace = loop_timer(grace_over, NULL);
}

bool
session_want(void)
{
	if (run.expired && run.state == READY && !queue_in_turn())
		stop(NULL, false);
	if (run.state == OFF) {
		run.state = WANTED;
		tell_engine(MSG_AGENT_WANTED);
	}
	return run.state == READY;
}

static void
add_instructions(json_t *blocks)
{
	const struct profile *profile = conversation->profile;

	if (!run.instructed &&
	    (profile == NULL || !profile->takes_instructions))
		prompt_add_note(blocks, conversation->launch.instructions);
	run.instructed = true;
}

void
session_prompt(json_t *blocks, bool is_command)
{
	json_t *prompt = json_array();

	if (!is_command)
		add_instructions(prompt);
	json_array_extend(prompt, blocks);
	json_decref(blocks);

	/* No sooner: agents cannot resume a session that has no message. */
	if (strcmp(conversation->session, run.session) != 0) {
		struct msg m = msg_new(MSG_CHAT_SESSION, 0);

		xstrset(&conversation->session, run.session);
		msg_put_str(&m, run.session);
		report_send(&m);
	}

	rpc_call("session/prompt",
	    json_pack("{s:s, s:o}", "sessionId", run.session, "prompt", prompt),
	    prompt_answered);
	run.prompted = true;
	steer_aim(run.steers ? run.session : NULL);
}

bool
session_takes_pictures(void)
{
	return run.takes_pictures;
}

void
session_stop(void)
{
	if (run.state == READY)
		stop(NULL, false);
}

void
session_fail(const char *why)
{
	if (run.state == READY)
		stop(why, true);
}

void
session_expire(void)
{
	run.expired = run.state != OFF;
}

void
session_cancel(void)
{
	if (run.state == READY && run.prompted && !run.cancelling) {
		run.cancelling = true;
		steer_aim(NULL);
		rpc_notify("session/cancel",
		    json_pack("{s:s}", "sessionId", run.session));
		loop_after(grace, GRACE_MS);
	}
	withdraw(NULL, "it was cancelled");
}

bool
session_stream(uint32_t number, int fd)
{
	if (run.state != WANTED || number >= nitems(run.streams) ||
	    number != run.stream_count) {
		close(fd);
		return false;
	}
	run.streams[run.stream_count++] = fd;
	return true;
}

bool
session_started(int door)
{
	if (run.state != WANTED || run.stream_count != nitems(run.streams)) {
		close(door);
		return false;
	}
	run.state = OPENING;
	run.stream_count = 0;

	quota_renew();
	rpc_open(run.streams, &agent);
	permission_open(door, conversation);
	handshake_begin(conversation, handshake_opened, handshake_failed);
	return true;
}

/* Lets go of all that the process had.  Returns its last error output. */
static char *
release(void)
{
	char *last_words;

	run.state = UNWANTED;
	event_del(grace);
	handshake_abandon();
	last_words = rpc_close();
	permission_close();
	question_close();
	steer_close();
	tool_abandon_all();
	while (run.stream_count > 0)
		fd_close(&run.streams[--run.stream_count]);
	return last_words;
}

bool
session_ended(const char *why, bool failure, bool again)
{
	struct session_end end;
	char *last_words, *text;

	if (run.state == OFF)
		return false;
	run.replaced = again && !run.stopped;
	last_words = release();

	end.why = run.stopped ? run.why : why;
	end.failure = run.stopped ? run.failure : failure;
	end.again = run.replaced;
	end.was_ready = run.session != NULL;
	if (end.failure && !run.explained && last_words[0] != '\0')
		text = xasprintf("%s\n%s", end.why, last_words);
	else
		text = end.why != NULL ? xstrdup(end.why) : NULL;
	end.why = text;

	free(run.session);
	free(run.why);
	run = (struct run){ 0 };

	listener->ended(&end);
	free(text);
	free(last_words);
	return true;
}
