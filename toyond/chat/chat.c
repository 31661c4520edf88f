/*
 * The chat process.  It parses all that one agent says, so it holds nothing
 * but the descriptors that the engine hands it.
 */

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "lib/ipc/child.h"
#include "lib/log.h"
#include "lib/system/confine.h"
#include "lib/terms/home.h"
#include "lib/xmalloc.h"
#include "toyond/chat/answer.h"
#include "toyond/chat/mcp.h"
#include "toyond/chat/permission.h"
#include "toyond/chat/picture.h"
#include "toyond/chat/queue.h"
#include "toyond/chat/quota.h"
#include "toyond/chat/report.h"
#include "toyond/chat/session.h"
#include "toyond/chat/ticket.h"
#include "toyond/chat/transcript.h"
#include "toyond/chat/turn.h"
#include "toyond/roles/roles.h"

static struct conversation conversation;

/* Why the transcript cannot be added to, or NULL. */
static const char *unusable;

/* Whether a message has been read whole, and may come at this point. */
static bool
is_in_order(const struct msg *m)
{
	return msg_end(m) && conversation.agent != NULL;
}

static bool
handle_open(void *arg, struct msg *m)
{
	const char *agent = msg_get_str(m), *folder = msg_get_str(m);
	enum mode mode = msg_get_below(m, MODE_COUNT);
	const char *model = msg_get_str(m), *effort = msg_get_str(m);
	const char *session = msg_get_str(m);
	struct strv tickets = { 0 };

	msg_get_strv(m, &tickets);
	STRV_FOREACH(ticket, &tickets)
		ticket_inherit(ticket);
	strv_free(&tickets);
	if (!msg_end(m) || conversation.agent != NULL)
		return false;
	conversation = (struct conversation){
		.agent = xstrdup(agent),
		.profile = profile_find(agent),
		.folder = xstrdup(folder),
		.mode = mode,
		.model = xstrdup(model),
		.effort = xstrdup(effort),
		.session = xstrdup(session),
	};

	unusable = transcript_open(msg_take_fd(m));
	turn_init(&conversation);
	return true;
}

static bool
handle_send(void *arg, struct msg *m)
{
	json_t *fields = json_loads(msg_get_str(m), 0, NULL);
	bool fine = is_in_order(m) && json_get_string(fields, "text") != NULL;

	if (fine && unusable != NULL)
		report_failed(m->id, "%s", unusable);
	else if (fine)
		turn_send(m->id, json_incref(fields));
	json_decref(fields);
	return fine;
}

static bool
handle_row(void *arg, struct msg *m)
{
	const char *type = msg_get_str(m);
	json_t *fields = json_loads(msg_get_str(m), 0, NULL);

	if (!is_in_order(m) || !json_is_object(fields)) {
		json_decref(fields);
		return false;
	}

	if (strcmp(type, "answer") == 0)
		report_durable_row(type, fields);
	else if (strcmp(type, "context") == 0)
		queue_add_note(fields);
	else
		report_row(type, fields);
	return true;
}

static bool
handle_flush(void *arg, struct msg *m)
{
	if (!is_in_order(m))
		return false;
	report_done(m->id, NULL);
	return true;
}

static bool
handle_cancel(void *arg, struct msg *m)
{
	if (!is_in_order(m))
		return false;
	turn_cancel(m->id);
	return true;
}

static bool
handle_prepare(void *arg, struct msg *m)
{
	if (!is_in_order(m))
		return false;
	session_want();
	report_done(m->id, NULL);
	return true;
}

static bool
handle_mode(void *arg, struct msg *m)
{
	conversation.mode = msg_get_below(m, MODE_COUNT);
	if (!is_in_order(m))
		return false;

	if (conversation.mode == MODE_PLAN) {
		permission_withdraw(NULL, "the mode is now plan");
		ticket_withdraw_orphans("the mode is now plan");
	}
	permission_reconsider();

	/* What the repository configures loads only when an agent starts. */
	if (conversation.mode == MODE_AUTO && conversation.profile != NULL &&
	    !conversation.launch.trusted)
		session_expire();
	turn_proceed();
	return true;
}

static bool
handle_model(void *arg, struct msg *m)
{
	xstrset(&conversation.model, msg_get_str(m));
	xstrset(&conversation.effort, msg_get_str(m));
	session_expire();
	return is_in_order(m);
}

static bool
handle_answer(void *arg, struct msg *m)
{
	struct answer answer;

	answer.card = msg_get_str(m);
	answer.ticket = msg_get_str(m);
	answer.kind = msg_get_str(m);
	answer.asked = msg_get_str(m);
	answer.option = msg_get_str(m);
	answer.text = msg_get_str(m);
	if (!is_in_order(m))
		return false;

	if (!answer_take(&answer)) {
		report_failed(m->id, "cannot store the answer: %s",
		    strerror(errno));
		return true;
	}
	turn_proceed();
	report_done(m->id, NULL);
	return true;
}

static bool
handle_no_card(void *arg, struct msg *m)
{
	const char *ticket = msg_get_str(m), *why = msg_get_str(m);

	if (!is_in_order(m))
		return false;
	quota_chore();
	if (!ticket_settle(ticket, NULL, why))
		report_text("error", "cannot ask you about the plan: %s", why);
	turn_proceed();
	return true;
}

static bool
handle_file(void *arg, struct msg *m)
{
	if (!is_in_order(m) || !picture_take(msg_take_fd(m)))
		return false;
	turn_proceed();
	return true;
}

static bool
handle_checkpoint(void *arg, struct msg *m)
{
	if (!is_in_order(m))
		return false;
	turn_checkpointed(m->id);
	return true;
}

static bool
handle_stream(void *arg, struct msg *m)
{
	uint32_t number = msg_get_u32(m);

	return is_in_order(m) && session_stream(number, msg_take_fd(m));
}

static bool
handle_started(void *arg, struct msg *m)
{
	conversation.launch.mode = msg_get_below(m, MODE_COUNT);
	conversation.launch.trusted = msg_get_bool(m);
	xstrset(&conversation.launch.instructions, msg_get_str(m));
	return is_in_order(m) && session_started(msg_take_fd(m));
}

static bool
handle_ended(void *arg, struct msg *m)
{
	const char *why = msg_get_str(m);
	bool failure = msg_get_bool(m), again = msg_get_bool(m);

	mcp_forget_bearer();
	return is_in_order(m) && session_ended(why, failure, again);
}

static const struct msg_rule from_engine[] = {
	{ MSG_CHAT_OPEN, MSG_NEEDS_FD, handle_open },
	{ MSG_CHAT_SEND, MSG_NO_FD, handle_send },
	{ MSG_CHAT_ROW, MSG_NO_FD, handle_row },
	{ MSG_CHAT_FLUSH, MSG_NO_FD, handle_flush },
	{ MSG_CHAT_CANCEL, MSG_NO_FD, handle_cancel },
	{ MSG_CHAT_PREPARE, MSG_NO_FD, handle_prepare },
	{ MSG_MCP_BEARER, MSG_NO_FD, mcp_handle_bearer },
	{ MSG_MCP_HTTP, MSG_NO_FD, mcp_handle_http },
	{ MSG_TOOL_RESULT, MSG_NO_FD, mcp_handle_result },
	{ MSG_CHAT_MODE, MSG_NO_FD, handle_mode },
	{ MSG_CHAT_MODEL, MSG_NO_FD, handle_model },
	{ MSG_CHAT_FILE, MSG_MAY_HAVE_FD, handle_file },
	{ MSG_CARD_ANSWER, MSG_NO_FD, handle_answer },
	{ MSG_CARD_REFUSED, MSG_NO_FD, handle_no_card },
	{ MSG_CHECKPOINT_DONE, MSG_NO_FD, handle_checkpoint },
	{ MSG_AGENT_STREAM, MSG_NEEDS_FD, handle_stream },
	{ MSG_AGENT_STARTED, MSG_NEEDS_FD, handle_started },
	{ MSG_AGENT_ENDED, MSG_NO_FD, handle_ended },
	{ MSG_NONE },
};

void
chat_main(void)
{
	child_init(ROLE_CHAT);

	/* A limit on the size of files is one more way for a write to fail. */
	signal(SIGXFSZ, SIG_IGN);

	/* An agent picks the keys, so it must not guess the hash's seed. */
	json_object_seed(0);

	/*
	 * Agents write ~/ in paths, and soon no file can tell us its meaning.
	 */
	if (setenv("HOME", home_user(), 1) == -1)
		fatal("cannot set HOME");

	confine_pledge("stdio");
	child_run(from_engine);
}
