/* toyon-front: the only process that reads what a browser sends. */

#include <sodium.h>

#include "lib/ipc/child.h"
#include "lib/json.h"
#include "lib/log.h"
#include "lib/system/confine.h"
#include "lib/terms/home.h"
#include "toyond/front/config.h"
#include "toyond/front/engine.h"
#include "toyond/front/listener.h"
#include "toyond/front/relay.h"
#include "toyond/front/site.h"

static struct gate_config config;
static struct chan *egress;

static bool
handle_inward(void *arg, struct msg *m)
{
	const char *worktree = msg_get_id(m);

	if (!msg_end(m))
		return false;
	relay_serve(msg_take_fd(m), &config, worktree);
	return true;
}

static const struct msg_rule from_egress[] = {
	{ MSG_NET_INWARD, MSG_NEEDS_FD, handle_inward },
	{ MSG_NONE },
};

static void
egress_closed(void *arg)
{
	chan_free(&egress);
}

static void
meet_egress(int sock)
{
	chan_free(&egress);
	egress = chan_new(sock, "egress", from_egress, egress_closed, NULL);
}

static bool
handle_peer(void *arg, struct msg *m)
{
	static child_meet_fn *const meet[ROLE_COUNT] = {
		[ROLE_ENGINE] = engine_meet,
		[ROLE_EGRESS] = meet_egress,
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
	child_init(ROLE_FRONT);
	config.port = home_port();
	json_object_seed(0);
	if (sodium_init() == -1)
		fatalx("cannot start libsodium");
	site_init();
	config_init(&config);
	listener_init(&config);

	confine_pledge("stdio accept listen");
	child_run(from_parent);
}
