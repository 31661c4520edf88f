/* The steps of ACP from an agent's start until it can be sent a message. */

#include <stdlib.h>
#include <string.h>

#include "lib/loop.h"
#include "lib/xmalloc.h"
#include "toyond/chat/decode.h"
#include "toyond/chat/failure.h"
#include "toyond/chat/handshake.h"
#include "toyond/chat/mcp.h"
#include "toyond/chat/report.h"
#include "toyond/chat/rpc.h"

#define ACP_VERSION 1
#define SESSION_ID_MAX 1024
#define MODELS_LISTED 40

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
	char *session;	      /* once it is open */
	char *forgotten;      /* why the earlier one could not be */
	json_t *model_option; /* an ACP SessionConfigOption, or NULL */
} hs;

static void fail(const char *, ...) PRINTF_LIKE(1, 2);

void
handshake_abandon(void)
{
	loop_free(&hs.deadline);
	free(hs.session);
	free(hs.forgotten);
	json_decref(hs.model_option);
	hs = (struct handshake){ 0 };
}

static void
succeed(void)
{
	handshake_opened_fn *opened = hs.opened;
	char *session = xstrdup(hs.session);

	handshake_abandon();
	opened(session);
	free(session);
}

static void
fail(const char *format, ...)
{
	handshake_failed_fn *failed = hs.failed;
	bool answered = !hs.overdue;
	char *why;

	XFORMAT(&why, format);
	handshake_abandon();
	failed(why, answered);
	free(why);
}

/* It is offered no files and no terminal: Toyon touches nothing for it. */
static json_t *
ask_initialize(void)
{
	return json_pack("{s:i, s:{}, s:{s:s, s:s, s:s}}", "protocolVersion",
	    ACP_VERSION, "clientCapabilities", "clientInfo", "name", "toyon",
	    "title", "Toyon", "version", TOYON_VERSION);
}

static void
initialized(json_t *result)
{
	const json_t *can = json_object_get(result, "agentCapabilities");
	const json_t *version = json_object_get(result, "protocolVersion");

	hs.can_mcp = json_is_true(
	    json_object_get(json_object_get(can, "mcpCapabilities"), "http"));
	hs.can_load = json_is_true(json_object_get(can, "loadSession"));
	hs.can_resume = json_is_object(json_object_get(
	    json_object_get(can, "sessionCapabilities"), "resume"));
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
	    hs.can_mcp ? mcp_servers() : json_array(), "_meta",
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

static json_t *
find_model_option(const json_t *result)
{
	json_t *option;
	size_t i;

	json_array_foreach(json_object_get(result, "configOptions"), i, option)
		if (json_get_string(option, "id") != NULL &&
		    (decode_is(option, "category", "model") ||
			decode_is(option, "id", "model")))
			return option;
	return NULL;
}

static void
take_session(const char *session, const json_t *result)
{
	hs.session = xstrdup(session);
	hs.model_option = json_incref(find_model_option(result));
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
ask_model(void)
{
	const char *model = hs.conversation->model;

	if (model[0] == '\0')
		return NULL;
	if (hs.model_option != NULL)
		return option_params(
		    json_get_string(hs.model_option, "id"), model);

	fail("the agent offers no choice of model, so it cannot use %s; make "
	     "the worktree without --model",
	    model);
	return NULL;
}

static void
add_models(struct strv *models, const json_t *options)
{
	const char *value;
	json_t *option;
	size_t i;

	json_array_foreach(options, i, option) {
		if ((value = json_get_string(option, "value")) == NULL)
			add_models(models, json_object_get(option, "options"));
		else if (models->n < MODELS_LISTED)
			strv_addf(models, "%.100s", value);
	}
}

static void
model_refused(const char *said)
{
	struct strv models = { 0 };
	char *list;

	add_models(&models, json_object_get(hs.model_option, "options"));
	list = strv_join(&models, ", ");
	fail("the agent would not use the model %s (%s); it offers %s",
	    hs.conversation->model, said, list);
	free(list);
	strv_free(&models);
}

/* At every start: an agent comes back in whatever mode it likes. */
static json_t *
ask_mode(void)
{
	const struct profile *profile = hs.conversation->profile;

	return profile != NULL ? option_params("mode", profile->asking_mode) :
				 NULL;
}

static const struct step steps[] = {
	{ "initialize", ask_initialize, initialized },
	{ "session/resume", ask_resume, reopened, not_reopened },
	{ "session/load", ask_load, reopened, not_reopened },
	{ "session/new", ask_new, made_new },
	{ "session/set_config_option", ask_model, NULL, model_refused },
	{ "session/set_config_option", ask_mode },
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
