/* toyon-policyd: tells the engine what the managed policy says right now. */

#include <sys/stat.h>

#include <stdlib.h>

#include "lib/child.h"
#include "lib/confine.h"
#include "lib/json.h"
#include "toyon-policyd/read.h"

static struct chan *engine;

/* The folder as it was just before it was unveiled; zeros if there was none. */
static struct stat unveiled;

static struct stat
folder_now(void)
{
	struct stat st;

	return stat(POLICY_FOLDER, &st) == 0 ? st : (struct stat){ 0 };
}

static bool
handle_ask(void *arg, struct msg *m)
{
	struct msg answer = msg_new(MSG_POLICY, m->id);
	struct policy policy;
	struct stat now;

	if (!msg_end(m))
		return false;
	read_policy(&policy);

	/*
	 * A new folder is out of this process's reach for good.  The parent
	 * starts another, and the engine asks that one.
	 */
	now = folder_now();
	if (now.st_dev != unveiled.st_dev || now.st_ino != unveiled.st_ino)
		exit(0);

	policy_put(&answer, &policy);
	policy_free(&policy);
	chan_send(engine, &answer);
	return true;
}

static const struct msg_rule from_engine[] = {
	{ MSG_POLICY_ASK, MSG_NO_FD, handle_ask },
	{ MSG_NONE },
};

static void
engine_closed(void *arg)
{
	chan_free(&engine);
}

static bool
handle_peer(void *arg, struct msg *m)
{
	if (msg_get_u32(m) != ROLE_ENGINE || !msg_end(m))
		return false;

	chan_free(&engine);
	engine = chan_new(msg_take_fd(m), "the engine", from_engine,
	    engine_closed, NULL);
	return true;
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

	unveiled = folder_now();
	if (S_ISDIR(unveiled.st_mode))
		confine_unveil(POLICY_FOLDER, "r");
	confine_pledge("stdio rpath");
	child_run(from_parent);
}
