/* Egress, the sandboxes' only way out: what it may do, and what it is told. */

#include <stdlib.h>

#include "lib/fd.h"
#include "lib/ipc/child.h"
#include "lib/system/confine.h"
#include "lib/terms/host.h"
#include "toyond/egress/connection.h"
#include "toyond/egress/inward.h"
#include "toyond/egress/limits.h"
#include "toyond/egress/machine.h"
#include "toyond/egress/notice.h"
#include "toyond/egress/resolver.h"
#include "toyond/egress/service.h"
#include "toyond/roles/roles.h"

static struct chan *sandboxd;

/* The dispatcher's socket is left unread until the limits are known. */
static bool limited;
static int early = -1;

static bool
handle_add(void *arg, struct msg *m)
{
	const char *worktree = msg_get_id(m);
	enum net_part part = msg_get_below(m, NET_PARTS);

	if (!msg_end(m))
		return false;
	service_add_part(worktree, part, msg_take_fd(m));
	return true;
}

/* A rule that does not read as one opens nothing. */
static void
get_rules(struct msg *m, struct strv *rules)
{
	struct strv given = { 0 };

	msg_get_strv(m, &given);
	STRV_FOREACH(text, &given) {
		const char *why;
		char *rule = host_rule_clean(text, &why);

		if (rule != NULL)
			strv_add(rules, rule);
		free(rule);
	}
	strv_free(&given);
}

static void
answer(uint32_t id, const char *failure)
{
	struct msg reply = msg_new(failure == NULL ? MSG_DONE : MSG_FAILED, id);

	if (failure == NULL)
		msg_put_list(&reply, NULL);
	else
		msg_put_str(&reply, failure);
	chan_send(sandboxd, &reply);
}

static bool
handle_hosts(void *arg, struct msg *m)
{
	const char *worktree = msg_get_id(m);
	struct strv rules = { 0 };
	bool ok;

	get_rules(m, &rules);
	ok = msg_end(m);
	if (ok)
		answer(m->id, service_set_rules(worktree, &rules));
	strv_free(&rules);
	return ok;
}

static bool
handle_drop(void *arg, struct msg *m)
{
	const char *worktree = msg_get_id(m);

	if (!msg_end(m))
		return false;
	service_drop(worktree);
	return true;
}

static const struct msg_rule from_sandboxd[] = {
	{ MSG_NET_ADD, MSG_NEEDS_FD, handle_add },
	{ MSG_NET_HOSTS, MSG_NO_FD, handle_hosts },
	{ MSG_NET_DROP, MSG_NO_FD, handle_drop },
	{ MSG_RESOLVER, MSG_NO_FD, resolver_handle_files },
	{ MSG_NONE },
};

/* The networks end with the dispatcher that made them. */
static void
sandboxd_closed(void *arg)
{
	chan_free(&sandboxd);
	resolver_set_reader(NULL);
	service_drop_all();
}

static void
meet_sandboxd(int sock)
{
	if (!limited) {
		fd_close(&early);
		early = sock;
		return;
	}
	sandboxd_closed(NULL);
	sandboxd = chan_new(sock, "toyon-sandboxd", from_sandboxd,
	    sandboxd_closed, NULL);
	resolver_set_reader(sandboxd);
}

static bool
handle_limits(void *arg, struct msg *m)
{
	if (!limits_set(m))
		return false;
	service_apply_limits();

	limited = true;
	if (early != -1)
		meet_sandboxd(early);
	early = -1;
	return true;
}

static void
meet_engine(int sock)
{
	static const struct msg_rule from_engine[] = {
		{ MSG_NET_LIMITS, MSG_NO_FD, handle_limits },
		{ MSG_NONE },
	};

	notice_connect(sock, from_engine);
}

static bool
handle_peer(void *arg, struct msg *m)
{
	static child_meet_fn *const meet[ROLE_COUNT] = {
		[ROLE_ENGINE] = meet_engine,
		[ROLE_FRONT] = inward_meet_front,
		[ROLE_SANDBOXD] = meet_sandboxd,
	};

	return child_meet(m, meet);
}

static const struct msg_rule from_parent[] = {
	{ MSG_PEER, MSG_NEEDS_FD, handle_peer },
	{ MSG_NONE },
};

void
egress_main(void)
{
	child_init(ROLE_EGRESS);
	connections_init();
	machine_init();
	confine_pledge("stdio accept inet");
	child_run(from_parent);
}
