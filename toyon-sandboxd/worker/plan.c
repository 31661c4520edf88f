/* What the launcher tells the worker. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/log.h"
#include "lib/path.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/worker/plan.h"

bool
plan_get(struct msg *m, struct plan *plan)
{
	*plan = (struct plan){ .folder = msg_get_str(m) };
	msg_get_strv(m, &plan->env);

	plan->row_count = msg_get_below(m, (uint32_t)m->body.len);
	plan->rows = xcalloc(plan->row_count + 1, sizeof(*plan->rows));
	for (size_t i = 0; i < plan->row_count; i++) {
		plan->rows[i].path = msg_get_str(m);
		plan->rows[i].access = msg_get_below(m, ACCESS_KINDS);
	}

	for (uint32_t left = msg_get_u32(m); left > 0 && !m->bad; left--) {
		strv_add(&plan->seeds, msg_get_str(m));
		strv_add(&plan->seeds, msg_get_str(m));
	}
	return msg_end(m);
}

static int
make_link(const char *path, const char *target)
{
	char *parent = path_parent(path);
	int result = file_mkdirs(parent);

	free(parent);
	if (result == -1)
		return -1;
	return symlink(target, path) == 0 || errno == EEXIST ? 0 : -1;
}

/* A command may have left a file in the way: that must not bar a restart. */
void
plan_sow(const struct plan *plan)
{
	for (size_t i = 0; i < plan->seeds.n; i += 2) {
		const char *path = plan->seeds.v[i];
		const char *target = plan->seeds.v[i + 1];

		if ((*target == '\0' ? file_mkdirs(path) :
				       make_link(path, target)) == -1)
			log_warn("cannot make %s", path);
	}
}

enum access
plan_access(const struct plan *plan, const char *path)
{
	enum access access = ACCESS_HIDDEN;
	size_t longest = 0;

	for (size_t i = 0; i < plan->row_count; i++) {
		const struct plan_row *row = &plan->rows[i];
		size_t len = strlen(row->path);

		if (len >= longest && path_within(path, row->path)) {
			access = row->access;
			longest = len;
		}
	}
	return access;
}
