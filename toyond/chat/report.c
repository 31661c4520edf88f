/* What a chat makes known: rows in the transcript, and word to the engine. */

#include <stdlib.h>

#include "lib/child.h"
#include "lib/log.h"
#include "lib/loop.h"
#include "lib/xmalloc.h"
#include "toyond/chat/report.h"
#include "toyond/chat/transcript.h"

static void
tell_growth(void)
{
	static uint64_t told = UINT64_MAX;
	struct msg m;

	if (told == transcript_size())
		return;
	told = transcript_size();

	m = msg_new(MSG_CHAT_GREW, 0);
	msg_put_u64(&m, told);
	chan_send(child_parent(), &m);
}

static void
pass_ended(int fd, short what, void *arg)
{
	tell_growth();
}

static json_int_t
add_row(const char *type, json_t *fields, bool durable)
{
	static struct event *soon;
	static bool failing;
	json_int_t seq = transcript_add(type, fields, durable);

	/* Once is enough: the log is on the same full disk. */
	if (seq == -1 && !failing)
		log_warn("cannot add to the transcript");
	if ((failing = seq == -1))
		return -1;

	if (soon == NULL)
		soon = loop_timer(pass_ended, NULL);
	event_active(soon, EV_TIMEOUT, 0);
	return seq;
}

json_int_t
report_row(const char *type, json_t *fields)
{
	return add_row(type, fields, false);
}

json_int_t
report_durable_row(const char *type, json_t *fields)
{
	return add_row(type, fields, true);
}

void
report_text(const char *type, const char *format, ...)
{
	char *text;

	XFORMAT(&text, format);
	report_row(type, json_pack("{s:o}", "text", json_text(text)));
	free(text);
}

void
report_refusal(const char *what, const char *target, const char *reason)
{
	report_row("refusal",
	    json_pack("{s:o, s:o, s:o}", "what", json_text(what), "target",
		json_text(target), "reason", json_text(reason)));
}

void
report_send(struct msg *m)
{
	tell_growth();
	chan_send(child_parent(), m);
}

void
report_done(uint32_t id, const char *result)
{
	struct msg m = msg_new(MSG_DONE, id);

	msg_put_list(&m, ARGV(result));
	report_send(&m);
}

void
report_failed(uint32_t id, const char *format, ...)
{
	struct msg m = msg_new(MSG_FAILED, id);
	char *why;

	XFORMAT(&why, format);
	msg_put_str(&m, why);
	free(why);
	report_send(&m);
}
