/*
 * Egress on macOS, where a sandbox has the machine's own network and needs no
 * way out.  The parent starts the same children on each system.
 */

#include <unistd.h>

#include "lib/child.h"
#include "lib/confine.h"
#include "toyond/roles.h"

/* The socket stays open, or the peer would take us for dead. */
static bool
handle_peer(void *arg, struct msg *m)
{
	static int peers[ROLE_COUNT];
	enum role role = msg_get_below(m, ROLE_COUNT);

	if (!msg_end(m))
		return false;
	if (peers[role] != 0)
		close(peers[role]);
	peers[role] = msg_take_fd(m);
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
