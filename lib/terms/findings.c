/* What a job found in a project. */

#include <string.h>

#include "lib/terms/findings.h"

void
findings_add(struct strv *found, const char *kind, const char *name,
    const char *text)
{
	if (findings_get(found, kind, name) == NULL)
		strv_extend(found, ARGV(kind, name, text));
}

const char *
findings_get(const struct strv *found, const char *kind, const char *name)
{
	FINDINGS_FOREACH(f, found)
		if (strcmp(f[0], kind) == 0 && strcmp(f[1], name) == 0)
			return f[2];
	return NULL;
}
