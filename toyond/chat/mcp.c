/* The MCP server for the chat's agent. */

#include <sys/queue.h>

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/chat/decode.h"
#include "toyond/chat/mcp.h"
#include "toyond/chat/mcp_tools.h"
#include "toyond/chat/plan.h"
#include "toyond/chat/report.h"

#define PARSE_ERROR (-32700)
#define INVALID_REQUEST (-32600)
#define METHOD_NOT_FOUND (-32601)
#define INVALID_PARAMS (-32602)

/* Some agents show their model only this and the names, until it asks. */
static const char instructions[] =
    "Toyon runs several agents on this project, each in its own worktree. "
    "worktrees lists them, with their chats. handoff proposes to the user "
    "that work be split among them.";

/* Newest first. */
static const char *const versions[] = { "2025-11-25", "2025-06-18",
	"2025-03-26" };

struct call {
	LIST_ENTRY(call) entry;
	uint32_t http; /* the engine's id for the request */
	json_t *id;    /* the agent's */
	enum msg_type tool;
};

/* Those that the engine is working on.  The front bounds them. */
static LIST_HEAD(, call) calls;

static char bearer[BEARER_LEN + 1];

bool
mcp_handle_bearer(void *arg, struct msg *m)
{
	const char *text = msg_get_str(m);

	if (!msg_end(m) || strlen(text) != BEARER_LEN)
		return false;

	/* Where the limit on locked memory is 0, it is kept unlocked. */
	sodium_mlock(bearer, sizeof(bearer));
	memcpy(bearer, text, BEARER_LEN);
	sodium_memzero(m->body.data, m->body.len);
	return true;
}

void
mcp_forget_bearer(void)
{
	sodium_memzero(bearer, sizeof(bearer));
}

static json_t *
server_named(const char *name)
{
	return json_pack("{ss ss so s[{ss ss+}]}", "type", "http", "name", name,
	    "url", json_sprintf("http://127.0.0.1:%d/mcp", home_port()),
	    "headers", "name", "Authorization", "value", "Bearer ", bearer);
}

json_t *
mcp_servers(const char *spare)
{
	return json_pack("[o o*]", server_named(MCP_SERVER),
	    spare != NULL ? server_named(spare) : NULL);
}

/* Takes the body, which may be NULL. */
static void
respond(uint32_t http, const char *status, json_t *body)
{
	char *text = body != NULL ? json_dumps(body, JSON_COMPACT) : NULL;
	struct msg m = msg_new(MSG_DONE, http);

	msg_put_list(&m, ARGV(status, text));
	report_send(&m);
	free(text);
	json_decref(body);
}

static void
succeed(const struct call *call, json_t *result)
{
	respond(call->http, "200",
	    json_pack("{ss sO so}", "jsonrpc", "2.0", "id", call->id, "result",
		result));
}

static void
fail(const struct call *call, const char *status, int code, const char *why)
{
	respond(call->http, status,
	    json_pack("{ss sO* s{si ss}}", "jsonrpc", "2.0", "id", call->id,
		"error", "code", code, "message", why));
}

/* A failure here is for the model to read, and not for its MCP client. */
static void
give_result(const struct call *call, bool failed, const char *text)
{
	succeed(call,
	    json_pack("{s[{ss so}] sb}", "content", "type", "text", "text",
		json_text(text), "isError", failed));
}

static bool
is_spoken(const char *version)
{
	return text_index(version, versions, nitems(versions)) <
	    nitems(versions);
}

static void
initialize(const struct call *call, json_t *params)
{
	const char *wanted = json_get_string(params, "protocolVersion");

	if (wanted == NULL) {
		fail(call, "200", INVALID_PARAMS, "protocolVersion is missing");
		return;
	}
	succeed(call,
	    json_pack("{ss ss s{s{}} s{ss ss ss}}", "instructions",
		instructions, "protocolVersion",
		is_spoken(wanted) ? wanted : versions[0], "capabilities",
		"tools", "serverInfo", "name", MCP_SERVER, "title", "Toyon",
		"version", TOYON_VERSION));
}

static void
ping(const struct call *call, json_t *params)
{
	succeed(call, json_object());
}

static void
list_tools(const struct call *call, json_t *params)
{
	succeed(call, json_pack("{so}", "tools", mcp_tools_describe()));
}

static void
call_tool(const struct call *call, json_t *params)
{
	const struct mcp_tool *tool = mcp_tools_find(json_get_string(params,
	    "name"));
	struct call *kept;
	struct msg m;
	char *fault;

	if (tool == NULL) {
		fail(call, "200", INVALID_PARAMS,
		    "there is no such tool; there are worktrees and handoff");
		return;
	}

	m = msg_new(tool->type, call->http);
	if ((fault = tool->read(json_object_get(params, "arguments"), &m)) !=
	    NULL) {
		give_result(call, true, fault);
		msg_free(&m);
		free(fault);
		return;
	}

	kept = xcalloc(1, sizeof(*kept));
	kept->http = call->http;
	kept->tool = tool->type;
	kept->id = json_incref(call->id);
	LIST_INSERT_HEAD(&calls, kept, entry);
	report_send(&m);
}

bool
mcp_handle_result(void *arg, struct msg *m)
{
	bool failed = msg_get_bool(m);
	const char *text = msg_get_str(m);
	struct call *call;

	LIST_FOREACH(call, &calls, entry)
		if (call->http == m->id)
			break;
	if (!msg_end(m) || call == NULL)
		return false;

	if (call->tool == MSG_TOOL_HANDOFF && !failed)
		plan_hand_off();
	give_result(call, failed, text);
	LIST_REMOVE(call, entry);
	json_decref(call->id);
	free(call);
	return true;
}

static const struct {
	const char *name;
	void (*serve)(const struct call *, json_t *params);
} methods[] = {
	{ "initialize", initialize },
	{ "ping", ping },
	{ "tools/list", list_tools },
	{ "tools/call", call_tool },
};

static void
dispatch(const struct call *call, const json_t *message)
{
	for (size_t i = 0; i < nitems(methods); i++)
		if (decode_is(message, "method", methods[i].name)) {
			methods[i].serve(call,
			    json_object_get(message, "params"));
			return;
		}
	fail(call, "200", METHOD_NOT_FOUND, "there is no such method");
}

static bool
is_well_formed(const json_t *message, const json_t *id)
{
	if (!decode_is(message, "jsonrpc", "2.0"))
		return false;
	if (json_get_string(message, "method") != NULL)
		return id != NULL || json_object_get(message, "id") == NULL;
	return json_object_get(message, "result") != NULL ||
	    json_object_get(message, "error") != NULL;
}

/* A newer client begins with these, and falls back by what they answer. */
static bool
negotiates(const json_t *message)
{
	return decode_is(message, "method", "initialize") ||
	    decode_is(message, "method", "server/discover");
}

static void
serve(struct call *call, const char *version, const json_t *message)
{
	json_t *id = json_object_get(message, "id");

	if (json_is_string(id) || json_is_integer(id))
		call->id = id;

	if (!is_well_formed(message, call->id))
		fail(call, "400", INVALID_REQUEST,
		    "send one JSON-RPC 2.0 message, and no batch");
	else if (*version != '\0' && !is_spoken(version) &&
	    !negotiates(message))
		fail(call, "400", INVALID_REQUEST,
		    "MCP-Protocol-Version must be the version that initialize "
		    "gave");
	else if (call->id == NULL || json_get_string(message, "method") == NULL)
		respond(call->http, "202", NULL);
	else
		dispatch(call, message);
}

bool
mcp_handle_http(void *arg, struct msg *m)
{
	const char *method = msg_get_str(m), *version = msg_get_str(m);
	struct call call = { .http = m->id };
	json_t *message = NULL;
	size_t len;
	const char *body = msg_get_bytes(m, &len);

	if (!msg_end(m))
		return false;

	if (strcmp(method, "POST") != 0)
		fail(&call, "405", INVALID_REQUEST,
		    "there is no stream to open and no session to end; POST "
		    "each message");
	else if ((message = decode_line(body, len)) == NULL)
		fail(&call, "400", PARSE_ERROR, "the body is not JSON");
	else
		serve(&call, version, message);
	json_decref(message);
	return true;
}
