/* The job that lists the folders in a folder, for picking a project. */

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "lib/system/confine.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/jobs/job.h"
#include "toyon-sandboxd/walls/look.h"

#define FOLDERS_MAX 5000

static bool
is_folder(DIR *dir, const char *name)
{
	struct stat st;

	return fstatat(dirfd(dir), name, &st, 0) == 0 && S_ISDIR(st.st_mode);
}

static int
as_people_sort(const void *a, const void *b)
{
	const char *one = *(char *const *)a, *other = *(char *const *)b;
	int order = strcasecmp(one, other);

	return order != 0 ? order : strcmp(one, other);
}

static void
add(struct strv *results, const char *name, const char *path)
{
	char *git = xasprintf("%s/.git", path);
	mode_t type = look_type(git);

	strv_extend(results,
	    ARGV(name, type != 0 && type != S_IFMT ? "repository" : ""));
	free(git);
}

void
job_folders(const struct spec *spec, const struct strv *args)
{
	char *path = realpath(args->v[0], NULL);
	struct strv names = { 0 }, results = { 0 };
	const struct dirent *entry;
	DIR *dir;

	if (path == NULL || (dir = opendir(path)) == NULL)
		job_fail("cannot list %s: %s", args->v[0], strerror(errno));
	confine_unveil(path, "r");
	confine_files();

	while ((entry = readdir(dir)) != NULL) {
		if (entry->d_name[0] != '.' && is_folder(dir, entry->d_name))
			strv_add(&names, entry->d_name);
		if (names.n > FOLDERS_MAX)
			job_fail("%s holds over %d folders; type the path of "
				 "the one that you want",
			    path, FOLDERS_MAX);
	}
	if (names.n > 0)
		qsort(names.v, names.n, sizeof(*names.v), as_people_sort);

	add(&results, path, path);
	STRV_FOREACH(name, &names)
		add(&results, name, xasprintf("%s/%s", path, name));
	job_done(strv_list(&results), -1);
}
