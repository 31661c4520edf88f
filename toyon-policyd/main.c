/*
 * toyon-policyd tells the engine what the managed policy says right now.  A
 * confined process cannot reach or watch a new folder, so when something
 * changes it exits: the parent starts another, and the engine asks that one.
 */

#include <sys/stat.h>

#include <stdlib.h>

#include "lib/ipc/child.h"
#include "lib/json.h"
#include "lib/log.h"
#include "lib/loop.h"
#include "lib/system/confine.h"
#include "toyon-policyd/changes.h"
#include "toyon-policyd/read.h"

/* Time for whoever writes a file to finish it. */
#define SETTLE_MS 100

static struct chan *engine;
static const struct source *sources;
static struct event *settling, *answering;
static uint32_t question;

/*
 * Each folder as it was just before it was unveiled; zeros if there was none.
 */
static struct stat unveiled[SOURCES_MAX];

static struct stat
folder_now(const struct source *s)
{
	struct stat st;

	return stat(s->folder, &st) == 0 ? st : (struct stat){ 0 };
}

static bool
folders_replaced(void)
{
	for (size_t i = 0; sources[i].folder != NULL; i++) {
		struct stat now = folder_now(&sources[i]);

		if (now.st_dev != unveiled[i].st_dev ||
		    now.st_ino != unveiled[i].st_ino)
			return true;
	}
	return false;
}

static void
settled(int fd, short what, void *arg)
{
	exit(0);
}

static void
changed(void)
{
	loop_after(settling, SETTLE_MS);
}

static void
answer(int fd, short what, void *arg)
{
	struct msg m = msg_new(MSG_POLICY, question);
	struct policy policy;

	read_policy(sources, &policy);

	/* Doctor would take an exit just after the answer for a failure. */
	if (folders_replaced() || evtimer_pending(settling, NULL))
		exit(0);

	policy_put(&m, &policy);
	policy_free(&policy);
	chan_send(engine, &m);
}

/* The loop first tells of any change that came before the question. */
static bool
handle_ask(void *arg, struct msg *m)
{
	question = m->id;
	if (!evtimer_pending(answering, NULL))
		loop_after(answering, 0);
	return msg_end(m);
}

static const struct msg_rule from_engine[] = {
	{ MSG_POLICY_ASK, MSG_NO_FD, handle_ask },
	{ MSG_NONE },
};

static void
engine_closed(void *arg)
{
	chan_free(&engine);
	event_del(answering);
}

static void
meet_engine(int sock)
{
	engine_closed(NULL);
	engine = chan_new(sock, "the engine", from_engine, engine_closed, NULL);
}

static bool
handle_peer(void *arg, struct msg *m)
{
	static child_meet_fn *const meet[ROLE_COUNT] = {
		[ROLE_ENGINE] = meet_engine,
	};

	return child_meet(m, meet);
}

static const struct msg_rule from_parent[] = {
	{ MSG_PEER, MSG_NEEDS_FD, handle_peer },
	{ MSG_NONE },
};

int
main(void)
{
	child_init(ROLE_POLICYD);
	json_object_seed(0);

	sources = sources_find();
	settling = loop_timer(settled, NULL);
	answering = loop_timer(answer, NULL);
	if (changes_watch(sources, changed) == -1)
		log_warn("a changed policy will be seen only at the next "
			 "request, as its folder cannot be watched");

	for (size_t i = 0; sources[i].folder != NULL; i++) {
		unveiled[i] = folder_now(&sources[i]);
		if (S_ISDIR(unveiled[i].st_mode))
			confine_unveil(sources[i].folder, "r");
	}
	confine_pledge("stdio rpath");
	child_run(from_parent);
}
