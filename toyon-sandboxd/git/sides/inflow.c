/* Guessing how much a snapshot will find that is new. */

#include <sys/stat.h>
#include <sys/time.h>

#include "lib/path.h"
#include "lib/strv.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/sides/inflow.h"
#include "toyon-sandboxd/walls/look.h"

/* Besides its bytes, each file takes about as long as this many. */
#define FILE_WEIGHT (4 * KB)
#define HEAVY (4 * MB)

/* With more than some 20,000 files, looking would slow each snapshot. */
#define INDEX_MAX (2 * MB)

/* Git's time to write a pack in this way grows by the square of the files. */
#define FILES_MAX 20000

/* No upkeep ever joins the private directory's packs. */
#define PACK_FILES_MAX 60

/* A git that fails leaves its half of a pack behind, and one is enough. */
static bool
may_add_pack(const struct worktree *w)
{
	struct strv paths = { 0 };

	look_list(xasprintf("%s/objects/pack", w->private_dir), &paths);
	STRV_FOREACH(path, &paths)
		if (text_starts(path_name(path), "tmp_"))
			return false;
	return paths.n < PACK_FILES_MAX;
}

bool
inflow_wants_pack(const struct worktree *w, const char *since)
{
	const struct stat index = disk_stat(xasprintf("%s/index",
	    w->private_dir));
	const struct stat mark = disk_stat(since);
	struct command list = { 0 };
	uint64_t fresh = 0, old = 0;
	size_t count = 0;
	const char *path;

	if (index.st_size > (off_t)INDEX_MAX || !may_add_pack(w) ||
	    git_run(&w->bulk, &list,
		ARGV("ls-files", "-z", "--others", "--exclude-standard")) != 0)
		return false;

	for (size_t at = 0; (path = git_field(&list.out, &at)) != NULL;) {
		struct stat st;
		uint64_t weight;

		if (++count > FILES_MAX)
			return false;
		if (disk_stat_under(w->files, path, &st) == -1)
			continue;
		weight = FILE_WEIGHT + (uint64_t)st.st_size;
		if (timespeccmp(&st.st_ctim, &mark.st_mtim, >))
			fresh += weight;
		else
			old += weight;
	}
	return fresh >= HEAVY && fresh > old;
}
