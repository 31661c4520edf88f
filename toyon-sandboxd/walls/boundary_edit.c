/* What toolchains and agents may add to a boundary that is being filled. */

#include <stdlib.h>
#include <string.h>

#include "lib/path.h"
#include "lib/terms/home.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/walls/look.h"
#include "toyon-sandboxd/walls/rules.h"
#include "toyon-sandboxd/walls/table.h"

static bool
may_show(const struct boundary *b, const char *path)
{
	const char *root = b->spec->root;

	return rules_refusal(b->spec, RULE_READ, path) == NULL &&
	    !path_within(b->home, path) && !path_within(home_dir(), path) &&
	    (*root == '\0' || !path_within(path, root));
}

bool
boundary_show(struct boundary *b, const char *path, const char *why)
{
	return table_show(b,
	    (struct row){ path, ROW_MACHINE, ACCESS_READ, why }, may_show);
}

bool
boundary_opens(const struct boundary *b, const char *name)
{
	char *path = xasprintf("%s/%s", b->home, name);
	const struct row *row = table_find(b, path);
	bool opens = (row->flags & ROW_RULE) && strcmp(row->path, path) == 0;

	free(path);
	return opens;
}

/* What the user asked for by name is left as it is. */
static void
replace(struct boundary *b, struct row row)
{
	const struct row *there = table_find(b, row.path);

	if (strcmp(there->path, row.path) != 0 || !(there->flags & ROW_RULE))
		table_set(b, row);
}

void
boundary_hide(struct boundary *b, const char *path, const char *why)
{
	char *real = look_resolve(path, NULL);

	if (real != NULL && table_find(b, real)->kind == ROW_MACHINE &&
	    !path_within(real, home_dir()))
		replace(b, (struct row){ real, ROW_COVER, ACCESS_HIDDEN, why });
	free(real);
}

/* Callers spell the home as HOME does, which may be by way of a link. */
static void
make_up(struct boundary *b, struct row row)
{
	size_t len = strlen(home_user());
	char *path;

	while (len > 1 && home_user()[len - 1] == '/')
		len--;
	if (strncmp(row.path, home_user(), len) == 0 && row.path[len] == '/')
		path = xasprintf("%s%s", b->home,
		    row.path + len + strspn(row.path + len, "/") - 1);
	else
		path = xstrdup(row.path);

	if (path_is_clean(path)) {
		row.path = path;
		row.access = table_above(b, path)->kind == ROW_SCRATCH ?
		    ACCESS_SCRATCH :
		    ACCESS_READ;
		replace(b, row);
	}
	free(path);
}

void
boundary_file(struct boundary *b, const char *path, const char *text)
{
	make_up(b, (struct row){ path, ROW_TEXT, .source = text });
}

void
boundary_link(struct boundary *b, const char *path, const char *target)
{
	make_up(b, (struct row){ path, ROW_LINK, .source = target });
}

void
boundary_seed(struct boundary *b, const char *path, const char *target)
{
	/* The folders that a rule opens are the user's, not ours to furnish. */
	if (table_find(b, path)->flags & ROW_RULE)
		return;
	strv_add(&b->seeds, path);
	strv_add(&b->seeds, target != NULL ? target : "");
}

struct strv *
boundary_env(struct boundary *b)
{
	return &b->env;
}
