/* What a sandbox sees of the shared .git. */

#include <stdlib.h>
#include <string.h>

#include "lib/file.h"
#include "lib/path.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/walls/look.h"
#include "toyon-sandboxd/walls/objects.h"
#include "toyon-sandboxd/walls/rules.h"
#include "toyon-sandboxd/walls/table.h"

#define ALTERNATES_DEPTH 6 /* git follows no more */

/* A .git that came in an archive could name any folder as an alternate. */
static bool
is_store(const struct boundary *b, const char *path)
{
	char *pack = xasprintf("%s/pack", path);
	bool fit = strcmp(path, b->spec->gitdir) != 0 &&
	    (path_within(path, b->spec->gitdir) ||
		(rules_refusal(b->spec, RULE_READ, path) == NULL &&
		    !path_within(b->home, path) &&
		    (strcmp(path_name(path), "objects") == 0 ||
			look_type(pack) == S_IFDIR)));

	free(pack);
	return fit;
}

static void
add_store(struct boundary *b, const char *folder, const char *name, int depth)
{
	char *path = *name == '/' ? xstrdup(name) :
				    xasprintf("%s/%s", folder, name);
	char *list = xasprintf("%s/info/alternates", path);
	struct row row = { path, ROW_MACHINE, ACCESS_READ,
		"the repository's objects" };
	struct strv lines = { 0 };

	if (table_show(b, row, is_store) && depth < ALTERNATES_DEPTH)
		file_read_split(list, "\n", &lines, 64 * KB);
	STRV_FOREACH(line, &lines)
		if (*line != '#')
			add_store(b, path, line, depth + 1);

	strv_free(&lines);
	free(list);
	free(path);
}

static void add_repository(struct boundary *, const char *);

/* A submodule's name may hold slashes, so it lies at any depth. */
static void
add_modules(struct boundary *b, const char *folder)
{
	char *head = xasprintf("%s/HEAD", folder);
	struct strv entries = { 0 };

	if (look_type(head) == S_IFREG)
		add_repository(b, folder);
	else
		look_list(folder, &entries);
	STRV_FOREACH(entry, &entries)
		if (look_type(entry) == S_IFDIR)
			add_modules(b, entry);
	strv_free(&entries);
	free(head);
}

static void
add_repository(struct boundary *b, const char *gitdir)
{
	char *modules = xasprintf("%s/modules", gitdir);

	add_store(b, gitdir, "objects", 0);
	add_store(b, gitdir, "lfs/objects", ALTERNATES_DEPTH);
	if (look_type(modules) == S_IFDIR)
		add_modules(b, modules);
	free(modules);
}

void
objects_add(struct boundary *b)
{
	add_repository(b, b->spec->gitdir);
}
