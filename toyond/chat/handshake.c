/* The steps of ACP from an agent's start until it can be sent a message. */

#include <stdlib.h>
#include <string.h>

#include "lib/loop.h"
#include "lib/xmalloc.h"
#include "toyond/chat/failure.h"
#include "toyond/chat/handshake.h"
#include "toyond/chat/mcp.h"
#include "toyond/chat/offer.h"
#include "toyond/chat/report.h"
#include "toyond/chat/rpc.h"

#define ACP_VERSION 1
#define SESSION_ID_MAX 1024
#define CHOICES_SHOWN 2000

/* Opening a session may start the repository's MCP servers. */
#define FIRST_ANSWER_S 30
#define LATER_ANSWER_S 120

struct step {
	const char *method;

	/* New params, or NULL to pass over the step. */
	json_t *(*ask)(void);

	/* These may call fail.  With no refused, an error is the end. */
	void (*answered)(json_t *result);
	void (*refused)(const char *said);
};

static struct handshake {
	const struct conversation *conversation; /* NULL unless under way */
	handshake_opened_fn *opened;
	handshake_failed_fn *failed;
	const struct step *step;
	struct event *deadline;
	bool overdue;

	bool can_resume, can_load, can_mcp;
	char *session;	 /* once it is open */
	char *forgotten; /* why the earlier one could not be */
	json_t *about;	 /* its answer to initialize */
	json_t *options; /* the last answer that had configOptions */
} hs;

static void fail(const char *, ...) PRINTF_LIKE(1, 2);

void
handshake_abandon(void)
{
	loop_free(&hs.deadline);
	free(hs.session);
	free(hs.forgotten);
	json_decref(hs.about);
	json_decref(hs.options);
	hs = (struct handshake){ 0 };
}

static void
succeed(void)
{
	handshake_opened_fn *opened = hs.opened;
	char *session = xstrdup(hs.session);
	json_t *about = json_incref(hs.about);

	offer_options(hs.options);
	handshake_abandon();
	opened(session, about);
	json_decref(about);
	free(session);
}

static void
fail(const char *format, ...)
{
	handshake_failed_fn *failed = hs.failed;
	bool answered = !hs.overdue;
	char *why;

	XFORMAT(&why, format);
	if (hs.options != NULL)
		offer_options(hs.options);
	handshake_abandon();
	failed(why, answered);
	free(why);
}

/* It is offered no files and no terminal: Toyon touches nothing for it. */
static json_t *
ask_initialize(void)
{
	return json_pack("{s:i, s:{s:{s:{}}}, s:{s:s, s:s, s:s}}",
	    "protocolVersion", ACP_VERSION, "clientCapabilities", "elicitation",
	    "form", "clientInfo", "name", "toyon", "title", "Toyon", "version",
	    TOYON_VERSION);
}

static void
initialized(json_t *result)
{
	const json_t *can = json_object_get(result, "agentCapabilities");
	const json_t *version = json_object_get(result, "protocolVersion");

	hs.can_mcp = json_get_flag(json_object_get(can, "mcpCapabilities"),
	    "http");
	hs.about = json_incref(result);
	hs.can_load = json_get_flag(can, "loadSession");
	hs.can_resume =
	    json_is_object(json_object_get(json_object_get(can,
					       "sessionCapabilities"),
		"resume"));
	if (json_number_value(version) != ACP_VERSION)
		fail("the agent does not speak version %d of ACP, the Agent "
		     "Client Protocol",
		    ACP_VERSION);
}

static json_t *
session_params(const char *earlier)
{
	const struct profile *profile = hs.conversation->profile;

	return json_pack("{s:s*, s:o, s:o, s:o*}", "sessionId", earlier, "cwd",
	    json_text(hs.conversation->folder), "mcpServers",
	    hs.can_mcp ?
		mcp_servers(profile != NULL ? profile->spare_server : NULL) :
		json_array(),
	    "_meta",
	    profile != NULL && profile->session_meta != NULL ?
		profile->session_meta(&hs.conversation->launch) :
		NULL);
}

static json_t *
ask_reopen(bool able)
{
	const char *earlier = hs.conversation->session;

	if (!able || hs.session != NULL || earlier[0] == '\0')
		return NULL;
	return session_params(earlier);
}

static json_t *
ask_resume(void)
{
	return ask_reopen(hs.can_resume);
}

static json_t *
ask_load(void)
{
	return ask_reopen(hs.can_load);
}

/* Each choice can change what else there is to choose. */
static void
take_options(json_t *result)
{
	if (!json_is_array(json_object_get(result, "configOptions")))
		return;
	json_decref(hs.options);
	hs.options = json_incref(result);
}

static void
take_session(const char *session, json_t *result)
{
	hs.session = xstrdup(session);
	take_options(result);
}

static void
reopened(json_t *result)
{
	take_session(hs.conversation->session, result);
}

static void
not_reopened(const char *said)
{
	xstrset(&hs.forgotten, said);
}

static json_t *
ask_new(void)
{
	return hs.session == NULL ? session_params(NULL) : NULL;
}

static void
made_new(json_t *result)
{
	const char *id = json_get_string(result, "sessionId");

	if (id == NULL || id[0] == '\0' || strlen(id) > SESSION_ID_MAX) {
		fail("the agent gave its session no usable id");
		return;
	}
	if (hs.conversation->session[0] != '\0')
		report_text("note",
		    "The agent starts afresh, with no memory of this chat "
		    "(%s).",
		    hs.forgotten != NULL ? hs.forgotten :
					   "it cannot resume a session");
	take_session(id, result);
}

static json_t *
option_params(const char *option, const char *value)
{
	return json_pack("{s:s, s:s, s:o}", "sessionId", hs.session, "configId",
	    option, "value", json_text(value));
}

static json_t *
ask_choice(const char *what, const char *category, const char *value)
{
	const json_t *option = offer_find(hs.options, category);

	if (offer_leaves_to_agent(option, value))
		return NULL;
	if (option != NULL)
		return option_params(json_get_string(option, "id"), value);

	fail("the agent offers no choice of %s, so it cannot use %s; "
	     "pick \"default\" with toyonctl model",
	    what, value);
	return NULL;
}

static void
choice_refused(const char *what, const char *category, const char *value,
    const char *said)
{
	struct strv values = { 0 };
	char *list;

	offer_values(offer_find(hs.options, category), &values);
	list = strv_join(&values, ", ");
	fail("the agent would not use the %s %s (%s); it offers %.*s", what,
	    value, said, CHOICES_SHOWN, list);
	free(list);
	strv_free(&values);
}

static bool
lacks_login(void)
{
	const struct profile *profile = hs.conversation->profile;
	struct strv models = { 0 };
	size_t count;

	offer_values(offer_find(hs.options, "model"), &models);
	count = models.n;
	strv_free(&models);
	return profile != NULL && profile->models_need_login && count == 0;
}

static json_t *
ask_model(void)
{
	if (lacks_login()) {
		fail("%s" FAILURE_SIGN_IN, hs.conversation->profile->name);
		return NULL;
	}
	return ask_choice("model", "model", hs.conversation->model);
}

static void
model_refused(const char *said)
{
	choice_refused("model", "model", hs.conversation->model, said);
}

static json_t *
ask_effort(void)
{
	return ask_choice("effort", "thought_level", hs.conversation->effort);
}

static void
effort_refused(const char *said)
{
	choice_refused("effort", "thought_level", hs.conversation->effort,
	    said);
}

/* At every start: an agent comes back in whatever mode it likes. */
static json_t *
ask_mode(void)
{
	const struct profile *profile = hs.conversation->profile;

	return profile != NULL ? option_params("mode", profile->asking_mode) :
				 NULL;
}

static json_t *
ask_planning(void)
{
	const struct profile *profile = hs.conversation->profile;

	if (profile == NULL || profile->planning[0] == NULL ||
	    hs.conversation->launch.mode != MODE_PLAN)
		return NULL;
	return option_params(profile->planning[0], profile->planning[1]);
}

static const struct step steps[] = {
	{ "initialize", ask_initialize, initialized },
	{ "session/resume", ask_resume, reopened, not_reopened },
	{ "session/load", ask_load, reopened, not_reopened },
	{ "session/new", ask_new, made_new },
	{ "session/set_config_option", ask_model, take_options, model_refused },
	{ "session/set_config_option", ask_effort, take_options,
	    effort_refused },
	{ "session/set_config_option", ask_mode },
	{ "session/set_config_option", ask_planning },
	{ NULL },
};

static unsigned
seconds_allowed(void)
{
	return hs.step == steps ? FIRST_ANSWER_S : LATER_ANSWER_S;
}

static rpc_answer_fn take_answer;

static void
take_steps(const struct step *step)
{
	json_t *params;

	for (; step->method != NULL; step++) {
		hs.step = step;
		if ((params = step->ask()) != NULL) {
			loop_after(hs.deadline, seconds_allowed() * 1000);
			rpc_call(step->method, params, take_answer);
		}
		if (params != NULL || hs.conversation == NULL)
			return;
	}
	succeed();
}

static void
take_error(const json_t *error)
{
	char *said = failure_explain(hs.conversation, error);

	/* A missing key is no reason to give up the earlier session. */
	if (failure_is_sign_in(error))
		fail("%s", said);
	else if (hs.step->refused != NULL)
		hs.step->refused(said);
	else
		fail("the agent refused %s: %s", hs.step->method, said);
	free(said);
}

static void
take_answer(json_t *result, json_t *error)
{
	if (hs.conversation == NULL)
		return;

	if (error != NULL)
		take_error(error);
	else if (hs.step->answered != NULL)
		hs.step->answered(result);

	if (hs.conversation != NULL)
		take_steps(hs.step + 1);
}

static void
timed_out(int fd, short what, void *arg)
{
	hs.overdue = true;
	fail("the agent did not answer %s in %u seconds; its command must "
	     "speak ACP on standard input and output",
	    hs.step->method, seconds_allowed());
}

void
handshake_begin(const struct conversation *conversation,
    handshake_opened_fn *opened, handshake_failed_fn *failed)
{
	hs.conversation = conversation;
	hs.opened = opened;
	hs.failed = failed;
	hs.deadline = loop_timer(timed_out, NULL);
	take_steps(steps);
}
