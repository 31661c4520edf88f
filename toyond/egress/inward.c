/* Connections from a worktree to Toyon's own port. */

#include "toyond/egress/inward.h"
#include "lib/ipc/chan.h"
#include "lib/pump.h"
#include "lib/terms/home.h"
#include "toyond/egress/address.h"

/* Each message that waits holds a descriptor. */
#define QUEUED_MAX (4 * KB)

static struct chan *front;

static void
front_closed(void *arg)
{
	chan_free(&front);
}

void
inward_meet_front(int sock)
{
	static const struct msg_rule nothing[] = { { MSG_NONE } };

	chan_free(&front);
	front = chan_new(sock, "the front", nothing, front_closed, NULL);
}

bool
inward_wants(const struct target *target)
{
	return address_is_loopback(&target->address) &&
	    target->port == (unsigned)home_port();
}

void
inward_hand_over(const char *worktree, int sock)
{
	struct msg m = msg_new(MSG_NET_INWARD, 0);

	if (front == NULL || chan_queued(front) > QUEUED_MAX) {
		pump_reset(&sock);
		return;
	}
	msg_put_str(&m, worktree);
	m.fd = sock;
	chan_send(front, &m);
}
