/*
 * Egress on macOS, where a sandbox has the machine's own network and needs no
 * way out.  The parent starts the same children on each system.
 */

#include "lib/ipc/child.h"
#include "lib/system/confine.h"
#include "toyond/roles/roles.h"

static struct chan *peers[ROLE_COUNT];

static const struct msg_rule from_peer[] = {
	{ MSG_NET_LIMITS, MSG_NO_FD, chan_ignore },
	{ MSG_NONE },
};

static void
peer_closed(void *peer)
{
	chan_free(peer);
}

static bool
handle_peer(void *arg, struct msg *m)
{
	enum role role = msg_get_below(m, ROLE_COUNT);

	if (!msg_end(m))
		return false;
	chan_free(&peers[role]);
	peers[role] = chan_new(msg_take_fd(m), child_role_name(role), from_peer,
	    peer_closed, &peers[role]);
	return true;
}

static const struct msg_rule from_parent[] = {
	{ MSG_PEER, MSG_NEEDS_FD, handle_peer },
	{ MSG_NONE },
};

void
egress_main(void)
{
	child_init(ROLE_EGRESS);
	confine_pledge("stdio");
	child_run(from_parent);
}
