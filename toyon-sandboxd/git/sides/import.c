/* Bringing objects out of a sandbox. */

#include <arpa/inet.h>

#include <stdint.h>
#include <string.h>
#include <unistd.h>

#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/sides/import.h"
#include "toyon-sandboxd/jobs/job.h"

/* As in git fetch: a pack for each commit would soon slow the repository. */
#define LOOSE_MAX 100
#define PACK_COUNT_OFFSET 8

/* Unpacking compresses each object again. */
#define LOOSE_BYTES_MAX (4 * MB)

static int
pack_inside(const struct git *inside, const struct git *outside,
    const char *commit, const char *known)
{
	struct buf wanted = { 0 };
	struct command pack = { .input = &wanted,
		.output_fd = disk_scratch(outside->dir) };

	buf_addf(&wanted, "%s\n", commit);
	if (*known != '\0')
		buf_addf(&wanted, "^%s\n", known);

	/* A search for deltas, or a closer fit, takes ten times as long. */
	git_must(inside, &pack,
	    ARGV("pack-objects", "--quiet", "--revs", "--local", "--stdout",
		"--delta-base-offset", "--window=0", "--compression=1"));
	return pack.output_fd;
}

static void
unpack(const struct git *outside, int pack)
{
	struct command take = { .input_fd = pack };
	off_t size = lseek(pack, 0, SEEK_END);
	uint32_t count;

	if (pread(pack, &count, sizeof(count), PACK_COUNT_OFFSET) !=
		sizeof(count) ||
	    lseek(pack, 0, SEEK_SET) == -1)
		job_fail("git in the sandbox gave no pack of its commits");

	if (count != 0 &&
	    git_run(outside, &take,
		ntohl(count) < LOOSE_MAX && size < (off_t)LOOSE_BYTES_MAX ?
		    ARGV("unpack-objects", "-q", "--strict") :
		    ARGV("index-pack", "--stdin", "--strict")) != 0)
		job_fail("the worktree's commits are malformed, and were not "
			 "taken in; amend or drop them: %s",
		    buf_str(&take.err));
	close(pack);
}

void
import_commit(const struct git *inside, const struct git *outside,
    const char *commit, const char *known)
{
	unpack(outside, pack_inside(inside, outside, git_id(commit), known));

	if (strcmp(git_commit(outside, commit), commit) != 0 ||
	    git_try(outside, "rev-list", "--quiet", "--objects", commit,
		"--not", "--all", NULL) == NULL)
		job_fail("commit %.12s did not come whole out of the sandbox; "
			 "run git fsck there",
		    commit);
}
