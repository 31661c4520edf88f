/* Putting an agent's JSON-RPC errors into words. */

#include <stdlib.h>
#include <string.h>

#include "lib/buf.h"
#include "lib/text.h"
#include "toyond/chat/decode.h"
#include "toyond/chat/failure.h"
#include "toyond/chat/report.h"

#define AUTH_REQUIRED (-32000)
#define SAID_MAX (4 * KB)

bool
failure_is_sign_in(const json_t *error)
{
	return json_get_integer(error, "code") == AUTH_REQUIRED;
}

static void
add_said(struct buf *out, const char *text)
{
	json_t *excerpt;

	if (text == NULL || strstr(buf_str(out), text) != NULL)
		return;
	excerpt = decode_excerpt(text, SAID_MAX);
	buf_addf(out, "%s%s", out->len > 0 ? ": " : "",
	    json_string_value(excerpt));
	json_decref(excerpt);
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
		buf_addf(&out, "\n%s%s",
		    c->profile != NULL ? c->profile->name : "The agent",
		    FAILURE_SIGN_IN);
	return buf_take(&out);
}

void
failure_report(const char *why, const json_t *message)
{
	struct msg m;
	char *row;

	report_text("error", "%s", why);
	if (!text_ends(why, FAILURE_SIGN_IN))
		return;

	/* A turn that an answer started has no message to send again. */
	row = json_object_get(message, "resumes") == NULL ?
	    json_dumps(message, JSON_COMPACT) :
	    NULL;
	m = msg_new(MSG_CHAT_SIGN_IN, 0);
	msg_put_str(&m,
	    row != NULL && strlen(row) <= SIGN_IN_ROW_MAX ? row : "");
	report_send(&m);
	free(row);
}
