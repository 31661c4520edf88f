/* What each of the parent's children does to begin and to go on. */

#include <sys/resource.h>

#include <signal.h>
#include <stdlib.h>

#include "lib/ipc/child.h"
#include "lib/log.h"
#include "lib/loop.h"
#include "lib/system/confine.h"
#include "lib/system/process.h"
#include "lib/xmalloc.h"

#define DESCRIPTORS 65536

static struct chan *parent;
static void (*orphaned)(void);

const char *
child_role_name(enum role role)
{
	static const char *const names[ROLE_COUNT] = {
		[ROLE_FRONT] = "front",
		[ROLE_ENGINE] = "engine",
		[ROLE_EGRESS] = "egress",
		[ROLE_POLICYD] = "policyd",
		[ROLE_SANDBOXD] = "sandboxd",
		[ROLE_CHAT] = "chat",
	};

	return names[role];
}

static void
raise_descriptor_limit(void)
{
	struct rlimit n;

	if (getrlimit(RLIMIT_NOFILE, &n) == 0 && n.rlim_cur < DESCRIPTORS) {
		n.rlim_cur = n.rlim_max < DESCRIPTORS ? n.rlim_max :
							DESCRIPTORS;
		setrlimit(RLIMIT_NOFILE, &n);
	}
}

void
child_init(enum role role)
{
	char *name = xasprintf("toyon-%s", child_role_name(role));

	process_name(name);
	free(name);
	log_init(child_role_name(role), true);

	/* A terminal's signals are for the parent, which stops us in order. */
	signal(SIGINT, SIG_IGN);
	signal(SIGHUP, SIG_IGN);
	signal(SIGPIPE, SIG_IGN);
	raise_descriptor_limit();
	process_keep_heap_small();
	loop_base();
}

static void
parent_closed(void *arg)
{
	if (orphaned == NULL)
		exit(0);

	chan_free(&parent);
	orphaned();
}

void
child_on_orphaned(void (*callback)(void))
{
	orphaned = callback;
}

bool
child_meet(struct msg *m, child_meet_fn *const meet[ROLE_COUNT])
{
	enum role role = msg_get_below(m, ROLE_COUNT);

	if (!msg_end(m) || meet[role] == NULL)
		return false;
	meet[role](msg_take_fd(m));
	return true;
}

void
child_run(const struct msg_rule *from_parent)
{
	struct msg ready = msg_new(MSG_READY, 0);

	parent = chan_new(PROTO_FD, "the parent", from_parent, parent_closed,
	    NULL);
	msg_put_u32(&ready, confine_level());
	chan_send(parent, &ready);
	loop_run();
}

struct chan *
child_parent(void)
{
	return parent;
}

struct chan *const *
child_parent_slot(void)
{
	return &parent;
}
