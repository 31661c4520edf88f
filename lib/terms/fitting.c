/* Lists of fittings. */

#include <string.h>

#include "lib/terms/fitting.h"

void
fitting_add(struct strv *list, struct fitting f)
{
	strv_addf(list, "%c", '0' + (int)f.kind);
	strv_add(list, f.path);
	strv_add(list, f.value != NULL ? f.value : "");
}

size_t
fitting_count(const struct strv *list)
{
	return list->n / 3;
}

struct fitting
fitting_at(const struct strv *list, size_t index)
{
	char *const *at = list->v + 3 * index;

	return (struct fitting){ (unsigned)(at[0][0] - '0'), at[1], at[2] };
}

static bool
stays_inside(const char *path)
{
	return path[0] != '\0' && path[0] != '/' && strstr(path, "..") == NULL;
}

void
fitting_get_all(struct msg *m, struct strv *list)
{
	msg_get_strv(m, list);
	for (size_t i = 0; i < fitting_count(list); i++) {
		struct fitting f = fitting_at(list, i);
		bool links = f.kind == FIT_USERS || f.kind == FIT_LOGIN ||
		    f.kind == FIT_STATE;

		if (f.kind >= FIT_KINDS || !stays_inside(f.path) ||
		    (links && !stays_inside(f.value)))
			m->bad = true;
	}
}
