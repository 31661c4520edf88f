/* Refusals go to the engine, and failures to the log. */

#include <string.h>
#include <time.h>

#include "lib/ipc/chan.h"
#include "lib/log.h"
#include "lib/xmalloc.h"
#include "toyond/egress/notice.h"

#define QUIET_MS 1000

/* A client may try for days, and only a start sets the log aside. */
#define LOGGED_FREELY 100
#define LONG_QUIET_MS (10 * 60 * 1000)

#define QUEUED_MAX (256 * KB)

static struct chan *engine;

static void
engine_closed(void *arg)
{
	chan_free(&engine);
}

void
notice_connect(int sock, const struct msg_rule *from_engine)
{
	chan_free(&engine);
	engine = chan_new(sock, "the engine", from_engine, engine_closed, NULL);
}

static uint64_t
now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

/* Notes it, if it is news and there is room. */
static bool
is_due(struct notices *notices, const char *host, unsigned port)
{
	size_t spare = NOTICES_PER_SECOND;
	uint64_t now = now_ms();

	for (size_t i = 0; i < NOTICES_PER_SECOND; i++) {
		if (notices->recent[i].quiet_until <= now)
			spare = i;
		else if (notices->recent[i].port == port &&
		    strcmp(notices->recent[i].host, host) == 0)
			return false;
	}
	if (spare == NOTICES_PER_SECOND)
		return false;

	xstrset(&notices->recent[spare].host, host);
	notices->recent[spare].port = port;
	notices->recent[spare].quiet_until = now + QUIET_MS;
	return true;
}

void
notice_refusal(struct notices *notices, const char *host, unsigned port,
    const char *why)
{
	struct msg m = msg_new(MSG_NET_REFUSED, 0);

	if (engine == NULL || chan_queued(engine) > QUEUED_MAX ||
	    !is_due(notices, host, port))
		return;
	msg_put_str(&m, notices->worktree);
	msg_put_str(&m, host);
	msg_put_u32(&m, port);
	msg_put_str(&m, why);
	chan_send(engine, &m);
}

void
notice_failure(struct notices *notices, const char *host, unsigned port,
    const char *why)
{
	uint64_t now = now_ms();

	if (now < notices->log_quiet_until)
		return;
	notices->log_quiet_until = now +
	    (++notices->logged < LOGGED_FREELY ? QUIET_MS : LONG_QUIET_MS);
	log_warnx("worktree %s cannot reach %s:%u: %s", notices->worktree, host,
	    port, why);
}

void
notice_forget(struct notices *notices)
{
	for (size_t i = 0; i < NOTICES_PER_SECOND; i++) {
		xstrset(&notices->recent[i].host, NULL);
		notices->recent[i].quiet_until = 0;
	}
}
