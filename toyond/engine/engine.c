/*
 * The engine keeps the projects and worktrees, answers every request, and puts
 * the steps of each in order.  It touches no repository and starts no program.
 */

#include <stdlib.h>

#include "lib/file.h"
#include "lib/ipc/child.h"
#include "lib/ipc/control.h"
#include "lib/log.h"
#include "lib/loop.h"
#include "lib/system/confine.h"
#include "lib/terms/home.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/token.h"
#include "toyond/engine/chat/card.h"
#include "toyond/engine/login/keys.h"
#include "toyond/engine/machine/prefetch.h"
#include "toyond/engine/machine/remote.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/machine/updates.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/worktree/sweep.h"
#include "toyond/engine/worktree/worktree.h"
#include "toyond/roles/roles.h"

/* Turns that the last engine left go on, now that the parent is listening. */
static void
resume(int fd, short what, void *arg)
{
	const struct project *p;
	struct worktree *w;

	if (!TAILQ_EMPTY(&projects))
		sweep_soon();
	TAILQ_FOREACH(w, &worktrees, entry) {
		setup_resume(w);
		unfinished_resume(w);
		landing_resume(w);
		if (w->busy) {
			chat_wake(w);
			sync_after_turn(w);
		}
	}
	TAILQ_FOREACH(p, &projects, entry)
		if (p->spare.inherited)
			project_relink(p);
}

static bool
handle_peer(void *arg, struct msg *m)
{
	static child_meet_fn *const meet[ROLE_COUNT] = {
		[ROLE_FRONT] = client_meet_front,
		[ROLE_EGRESS] = refusals_meet_egress,
		[ROLE_POLICYD] = managed_meet_policyd,
		[ROLE_SANDBOXD] = sandboxd_meet,
	};

	return child_meet(m, meet);
}

static bool
handle_answer(void *arg, struct msg *m)
{
	return task_answer(child_parent_slot(), m);
}

static const struct msg_rule from_parent[] = {
	{ MSG_PEER, MSG_NEEDS_FD, handle_peer },
	{ MSG_DONE, MSG_NO_FD, handle_answer },
	{ MSG_NONE },
};

static void
engine_confine(void)
{
	char *state = home_path("state"), *chats = home_path("chats");

	if (file_mkdirs(state) == -1 || file_mkdirs(chats) == -1)
		fatal("cannot set up %s", home_dir());
	confine_unveil(state, "rwc");
	confine_unveil(chats, "rwc");
	confine_pledge("stdio rpath wpath accept");
	free(chats);
	free(state);
}

void
engine_main(void)
{
	int control;

	child_init(ROLE_ENGINE);

	/* A toyonctl that finds the socket must find the token too. */
	token_load();
	if ((control = control_listen()) == -1)
		fatal("cannot listen on %s/control", home_dir());
	client_listen(control);

	/* jansson would look for /dev/urandom later, and settle for less. */
	json_object_seed(arc4random() | 1);
	engine_confine();

	managed_init();
	project_load_all();
	worktree_load_all();
	card_load_all();
	remote_load();
	keys_load();
	prefetch_init();
	updates_init();
	loop_after(loop_timer(resume, NULL), 0);
	child_run(from_parent);
}
