/* Speaking to the agent in the middle of its turn. */

#include <stdlib.h>

#include "lib/buf.h"
#include "lib/xmalloc.h"
#include "toyond/chat/decode.h"
#include "toyond/chat/prompt.h"
#include "toyond/chat/queue.h"
#include "toyond/chat/rpc.h"
#include "toyond/chat/steer.h"

#define REMARKS_MAX (64 * KB)

static void (*settled)(void);
static const char *session;
static struct buf remarks;
static bool insisting;

/* One at a time: this much of the remarks, or else this message. */
static struct attempt {
	bool under_way;
	size_t remarks;
	json_int_t message;
} attempt;

void
steer_init(void (*function)(void))
{
	settled = function;
}

void
steer_aim(const char *id)
{
	session = id;
}

void
steer_close(void)
{
	session = NULL;
	attempt = (struct attempt){ 0 };
}

static void
answered(json_t *result, json_t *error)
{
	if (!decode_is(result, "outcome", "injected"))
		session = NULL;
	else if (attempt.message != 0)
		queue_steered(attempt.message);
	else if (attempt.remarks > 0)
		buf_drop(&remarks, attempt.remarks);

	insisting = insisting && remarks.len > 0;
	attempt = (struct attempt){ 0 };
	steer_advance();
	settled();
}

void
steer_advance(void)
{
	const json_t *message = queue_first_steering();
	json_t *blocks;

	if (session == NULL || attempt.under_way ||
	    (remarks.len == 0 && message == NULL))
		return;

	blocks = json_array();
	attempt.under_way = true;
	if ((attempt.remarks = remarks.len) > 0)
		prompt_add_note(blocks, buf_str(&remarks));
	else {
		attempt.message = json_get_integer(message, "seq");
		prompt_add_message(blocks, message);
	}

	/* If its turn has just ended, it must not start one of its own. */
	rpc_call("_session/steering",
	    json_pack("{s:s, s:o, s:{s:{s:s}}}", "sessionId", session, "prompt",
		blocks, "_meta", "steering", "idleBehavior", "promptRequired"),
	    answered);
}

void
steer_remark(const char *format, ...)
{
	char *line;

	XFORMAT(&line, format);
	if (remarks.len < REMARKS_MAX)
		buf_addf(&remarks, "%s\n", line);
	free(line);
	steer_advance();
}

void
steer_insist(void)
{
	insisting = true;
}

bool
steer_overdue(void)
{
	return insisting;
}

char *
steer_take_remarks(void)
{
	insisting = false;
	attempt.remarks = 0;
	if (remarks.len == 0)
		return NULL;
	buf_trim(&remarks);
	return buf_take(&remarks);
}

bool
steer_undecided(void)
{
	return attempt.message != 0;
}
