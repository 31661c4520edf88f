/* Seeing that a checkout will fit. */

#include <sys/stat.h>
#include <sys/statvfs.h>

#include <stdlib.h>

#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/changes.h"
#include "toyon-sandboxd/git/room.h"
#include "toyon-sandboxd/jobs/job.h"

/* For locks, refs and their logs. */
#define SPARE_BYTES (128 * KB)
#define SPARE_INODES 16

struct room {
	uint64_t bytes, inodes;
};

/* Each file may need a folder too, and each of the two a block of its own. */
static struct room
measure(const struct worktree *w, const struct change *changes, uint64_t block)
{
	struct room need = { SPARE_BYTES, SPARE_INODES };
	struct buf ids = { 0 }, out;
	struct strv sizes = { 0 };
	struct stat index;

	for (const struct change *c = changes; c != NULL; c = c->next)
		if (c->to.mode != ENTRY_ABSENT && c->to.mode != ENTRY_GITLINK)
			buf_addf(&ids, "%s\n", c->to.id);
	out = git_pipe(&w->shared, &ids, "cat-file",
	    "--batch-check=%(objectsize)", NULL);

	strv_split(&sizes, buf_str(&out), "\n");
	STRV_FOREACH(size, &sizes) {
		char *end;
		uint64_t bytes = strtoull(size, &end, 10);

		need.bytes += (*end == '\0' ? bytes : 0) + 2 * block;
		need.inodes += 2;
	}
	if (stat(xasprintf("%s/index", w->spec->gitdir), &index) == 0)
		need.bytes += (uint64_t)index.st_size;
	return need;
}

void
room_require(const struct worktree *w, const char *folder, const char *from,
    const char *to)
{
	struct statvfs disk;
	struct room need;

	if (folder == NULL || statvfs(folder, &disk) == -1)
		return;
	need = measure(w, changes_between(&w->shared, from, to), disk.f_frsize);
	if ((disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < need.bytes) ||
	    (disk.f_files > 0 && disk.f_favail < need.inodes))
		job_fail("no file was changed, as the disk that holds %s is "
			 "too full for %llu KB in %llu files; make room there, "
			 "and try again",
		    folder, (unsigned long long)need.bytes / KB,
		    (unsigned long long)need.inodes);
}
