/* Putting an agent's JSON-RPC errors into words. */

#include <stdlib.h>
#include <string.h>

#include "lib/buf.h"
#include "lib/home.h"
#include "lib/xmalloc.h"
#include "toyond/chat/decode.h"
#include "toyond/chat/failure.h"

#define AUTH_REQUIRED (-32000)
#define SAID_MAX (4 * KB)

bool
failure_is_sign_in(const json_t *error)
{
	return json_integer_value(json_object_get(error, "code")) ==
	    AUTH_REQUIRED;
}

static void
add_said(struct buf *out, const char *text)
{
	json_t *excerpt;

	if (text == NULL || strstr(buf_str(out), text) != NULL)
		return;
	excerpt = decode_excerpt(text, SAID_MAX);
	buf_addf(
	    out, "%s%s", out->len > 0 ? ": " : "", json_string_value(excerpt));
	json_decref(excerpt);
}

static void
add_sign_in_advice(struct buf *out, const struct conversation *c)
{
	const struct profile *profile = c->profile;
	char *file = home_path("agents.json");

	buf_addf(out,
	    "\n%s is not signed in. Put {\"%s\": {\"env\": {\"%s\": \"...\"}}} "
	    "in %s and send the message again",
	    profile != NULL ? profile->name : "The agent", c->agent,
	    profile != NULL ? profile->credentials[0] : "ITS_API_KEY", file);
	if (profile != NULL)
		buf_adds(
		    out, ", or export that variable and run toyonctl restart");
	buf_adds(out, ".");
	free(file);
}

char *
failure_explain(const struct conversation *c, const json_t *error)
{
	const json_t *data = json_object_get(error, "data");
	struct buf out = { 0 };

	add_said(&out, json_get_string(error, "message"));
	add_said(&out, json_string_value(data));
	add_said(&out, json_get_string(data, "details"));
	if (out.len == 0)
		buf_adds(&out, "the agent failed and did not say why");

	if (failure_is_sign_in(error))
		add_sign_in_advice(&out, c);
	return buf_take(&out);
}
