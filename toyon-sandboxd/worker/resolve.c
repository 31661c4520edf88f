/* Where a write to a path would go. */

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/path.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/worker/resolve.h"

/* As many as the kernel follows. */
#define LINKS_MAX 40

struct walk {
	char *done; /* clean, with no link in it */
	char *text; /* owns what rest points into */
	const char *rest;
	unsigned links;
};

static void
replace(char **path, char *fresh)
{
	free(*path);
	*path = fresh;
}

/* Puts a link's target in the place of the link that was just reached. */
static bool
follow(struct walk *w, const char *target)
{
	/* The links in /proc lead elsewhere for each process that asks. */
	if (++w->links > LINKS_MAX || path_within(w->done, "/proc"))
		return false;

	replace(&w->text, xasprintf("%s/%s", target, w->rest));
	w->rest = w->text;
	replace(&w->done, *target == '/' ? xstrdup("/") : path_parent(w->done));
	return true;
}

static bool
descend(struct walk *w, const char *name)
{
	char target[PATH_MAX + 1];
	ssize_t len;

	replace(&w->done,
	    xasprintf("%s/%s", w->done[1] != '\0' ? w->done : "", name));
	if ((len = readlink(w->done, target, PATH_MAX)) == -1)
		return errno == EINVAL || errno == ENOENT || errno == ENOTDIR;

	target[len] = '\0';
	return follow(w, target);
}

static bool
walk_to_end(struct walk *w)
{
	bool going = true;

	while (going && *(w->rest += strspn(w->rest, "/")) != '\0') {
		char *name = xstrndup(w->rest, strcspn(w->rest, "/"));

		w->rest += strlen(name);
		if (strcmp(name, "..") == 0)
			replace(&w->done, path_parent(w->done));
		else if (strcmp(name, ".") != 0)
			going = descend(w, name);
		free(name);
	}
	return going;
}

char *
resolve(const struct plan *plan, const char *path, enum access *access)
{
	struct walk w = { .done = xstrdup("/") };

	w.text = xasprintf("%s/%s", *path == '/' ? "" : plan->folder, path);
	w.rest = w.text;
	*access = strlen(path) < PATH_MAX && walk_to_end(&w) ?
	    plan_access(plan, w.done) :
	    ACCESS_HIDDEN;
	free(w.text);

	/* A protected name may be a link, or be spelt in another case. */
	if (*access == ACCESS_WRITE && plan_kernel_refuses(w.done))
		*access = ACCESS_PROTECTED;
	return w.done;
}
