/* Looking at the machine's files. */

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/walls/look.h"

#define LINKS_MAX 40

mode_t
look_type(const char *path)
{
	struct stat st;

	if (lstat(path, &st) == 0)
		return st.st_mode & S_IFMT;
	return errno == ENOENT || errno == ENOTDIR ? 0 : S_IFMT;
}

char *
look_link(const char *path)
{
	char target[PATH_MAX];
	ssize_t len = readlink(path, target, sizeof(target));

	if (len <= 0 || (size_t)len == sizeof(target))
		return NULL;
	return xstrndup(target, (size_t)len);
}

/* A walk along a path.  "" stands for the root. */
struct way {
	char *at;
	struct strv *links;
	unsigned links_met;
};

static bool follow(struct way *, const char *);

static bool
step(struct way *way, const char *name)
{
	char *next, *target;
	bool fine;

	if (strcmp(name, "..") == 0 && *way->at != '\0')
		*strrchr(way->at, '/') = '\0';
	if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
		return true;

	next = xasprintf("%s/%s", way->at, name);
	if ((target = look_link(next)) == NULL) {
		if ((fine = errno == EINVAL))
			xstrset(&way->at, next);
	} else {
		if (way->links != NULL)
			strv_add_once(way->links, next);
		errno = ELOOP;
		fine = ++way->links_met <= LINKS_MAX && follow(way, target);
	}
	free(target);
	free(next);
	return fine;
}

static bool
follow(struct way *way, const char *path)
{
	struct strv names = { 0 };
	bool fine = true;

	if (*path == '/')
		*way->at = '\0';
	strv_split(&names, path, "/");
	STRV_FOREACH(name, &names)
		fine = fine && step(way, name);
	strv_free(&names);
	return fine;
}

char *
look_resolve(const char *path, struct strv *links)
{
	struct way way = { xstrdup(""), links };

	if (*path != '/' || !follow(&way, path))
		xstrset(&way.at, NULL);
	else if (*way.at == '\0')
		xstrset(&way.at, "/");
	return way.at;
}

bool
look_list(const char *folder, struct strv *paths)
{
	struct strv names = { 0 };
	bool listed = file_list(folder, &names) == 0;

	STRV_FOREACH(name, &names)
		strv_addf(paths, "%s/%s", folder, name);
	strv_free(&names);
	return listed;
}

void
look_find(const char *path, bool (*wanted)(const struct stat *),
    struct strv *found)
{
	struct strv inside = { 0 };
	struct stat st;

	if (lstat(path, &st) == -1)
		return;
	if (wanted(&st))
		strv_add(found, path);
	else if (S_ISDIR(st.st_mode))
		look_list(path, &inside);

	STRV_FOREACH(entry, &inside)
		look_find(entry, wanted, found);
	strv_free(&inside);
}
