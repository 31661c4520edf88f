/* The worktrees that a change has yet to reach. */

#include "toyond/engine/worktree/affected.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/servers/supervisor.h"
#include "toyond/engine/worktree/worktree.h"

/* Ids, since a worktree may be removed while it waits for its turn. */
static json_t *
ids_of(struct task *t)
{
	if (json_object_get(t->args, "affected") == NULL)
		json_object_set_new(t->args, "affected", json_array());
	return json_object_get(t->args, "affected");
}

void
affected_add(struct task *t, const struct worktree *w)
{
	json_array_append_new(ids_of(t), json_string(w->id));
}

struct worktree *
affected_next(struct task *t)
{
	struct worktree *w;
	json_t *id;

	while ((id = json_array_get(ids_of(t), 0)) != NULL) {
		if ((w = worktree_by_id(json_string_value(id))) != NULL)
			return w;
		json_array_remove(ids_of(t), 0);
	}
	return NULL;
}

enum step
affected_enforce(struct task *t, struct worktree *w, bool stop)
{
	enum step next;

	refusals_renew(w);
	supervisor_renew(w);
	next = stop ? sandboxd_stop(t, w) : sandboxd_update(t, w);
	if (t->calling) {
		json_array_remove(ids_of(t), 0);
		task_repeat(t);
	}
	return next;
}
