/* The checks on what an agent asks to write, and to run. */

#include <sys/stat.h>

#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/path.h"
#include "lib/terms/home.h"
#include "lib/xmalloc.h"
#include "regress/fuzz/fuzz.h"
#include "toyon-sandboxd/worker/resolve.h"
#include "toyond/chat/forbid.h"

/* Lines "NAME TARGET" make links, and "NAME" folders; @ is the worktree. */
static void
furnish(const char *top, char *lines)
{
	ENSURE(file_remove_tree(top) == 0 && file_mkdirs(top) == 0);
	while (*lines != '\0') {
		char *target = fuzz_cut(&lines, "\n");
		const char *name = fuzz_cut(&target, " ");
		char *path = xasprintf("%s/%.1s%s%.1s", top, name,
		    strlen(name) > 1 ? "/" : "", name + (*name != '\0'));
		char *to = xasprintf("%s%s", *target == '@' ? top : "",
		    target + (*target == '@'));
		char *above = path_parent(path);
		struct stat st;

		/* Nothing is made by way of a link. */
		if (strpbrk(name, "./") == NULL && lstat(above, &st) == 0 &&
		    S_ISDIR(st.st_mode))
			(void)(*to == '\0' ? mkdir(path, 0700) :
					     symlink(to, path));
		free(above);
		free(to);
		free(path);
	}
}

/* The first line is the path.  Where it exists, the kernel must agree. */
FUZZ(paths)
{
	char *top = home_path("w"), *guarded = home_path("w/p");
	struct plan_row rows[] = { { "/", ACCESS_READ }, { top, ACCESS_WRITE },
		{ guarded, ACCESS_PROTECTED } };
	const struct plan plan = { top, .rows = rows, nitems(rows) };
	const char *asked = fuzz_cut(&data, "\n");
	char *whole = xasprintf("%s/%s", *asked == '/' ? "" : top, asked);
	char real[PATH_MAX], *found;
	enum access access;

	furnish(top, data);
	found = resolve(&plan, asked, &access);
	ENSURE(path_is_clean(found));
	if (access != ACCESS_HIDDEN && realpath(whole, real) != NULL)
		ENSURE(strcmp(real, found) == 0);
	if (access == ACCESS_WRITE) {
		ENSURE(path_within(found, top) && !path_within(found, guarded));
		ENSURE(realpath(found, real) == NULL ||
		    strcmp(real, found) == 0);
	}
	free(found);
	free(whole);
	free(guarded);
	free(top);
}

static char *
given_to_shell(const char *text)
{
	struct buf line = { 0 };

	/* Without the space, a dash would make an option of it. */
	buf_adds(&line, "sh -c ' ");
	for (; *text != '\0'; text++)
		buf_addf(&line, *text == '\'' ? "'\\%c'" : "%c", *text);
	buf_adds(&line, "'");
	return buf_take(&line);
}

/* Nothing that comes after a push hides it, and nor does another shell. */
FUZZ(command)
{
	char *after = xasprintf("git push\n%s", data);
	char *wrapped = given_to_shell(data);

	ENSURE(forbid_command(after) != NULL);
	ENSURE(forbid_command(data) == NULL || forbid_command(wrapped) != NULL);
	free(wrapped);
	free(after);
}
