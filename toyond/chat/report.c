/* What a chat makes known: rows in the transcript, and word to the engine. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lib/ipc/child.h"
#include "lib/log.h"
#include "lib/loop.h"
#include "lib/terms/home.h"
#include "lib/xmalloc.h"
#include "toyond/chat/quota.h"
#include "toyond/chat/report.h"
#include "toyond/chat/transcript.h"

#define RETRY_MS 1000

static char *trouble;
static void (*trouble_listener)(void);
static struct event *retry;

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

static void
grew(void)
{
	static struct event *soon;

	if (soon == NULL)
		soon = loop_timer(pass_ended, NULL);
	event_active(soon, EV_TIMEOUT, 0);
}

/* Nothing tells when a disk has room again. */
static void
try_again(int fd, short what, void *arg)
{
	if (transcript_flush() == 0) {
		xstrset(&trouble, NULL);
		grew();
	} else
		loop_after(retry, RETRY_MS);
	trouble_listener();
}

void
report_on_trouble(void (*listener)(void))
{
	trouble_listener = listener;
	retry = loop_timer(try_again, NULL);
}

const char *
report_trouble(void)
{
	return trouble;
}

static void
keep_row(const char *type, json_t *fields, bool durable)
{
	if (transcript_keep(type, fields, durable) == 0)
		grew();
	else if (trouble == NULL) {
		trouble =
		    xasprintf("cannot add to the chat: %s; make room on "
			      "the disk that holds %s, and send a message",
			strerror(errno), home_dir());
		log_warnx("%s", trouble);
		loop_after(retry, 0);
	}
}

void
report_row(const char *type, json_t *fields)
{
	uint64_t before = transcript_size();

	keep_row(type, fields, false);
	quota_wrote((size_t)(transcript_size() - before));
}

void
report_durable_row(const char *type, json_t *fields)
{
	keep_row(type, fields, true);
}

json_int_t
report_try_row(const char *type, json_t *fields)
{
	json_int_t seq = transcript_add(type, fields);

	if (seq != -1)
		grew();
	return seq;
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

bool
report_is_behind(void)
{
	return child_parent() != NULL && chan_queued(child_parent()) > 0;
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
