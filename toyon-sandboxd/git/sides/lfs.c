/* Large files, whose commits hold only pointers to them. */

#include <errno.h>
#include <fcntl.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/path.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/sides/lfs.h"
#include "toyon-sandboxd/jobs/job.h"
#include "toyon-sandboxd/walls/look.h"

#define HASH_DIGITS 64
#define HASH_LABEL "\noid sha256:"

/* Git LFS reads the second too, which its own prereleases wrote. */
#define VERSION "version https://git-lfs.github.com/spec/v1\n"
#define OLD_VERSION "version https://hawser.github.com/spec/v1\n"

/* The hash that a blob points to, or NULL if it is no pointer. */
static const char *
pointer_hash(const char *blob)
{
	const char *hash = strstr(blob, HASH_LABEL);

	if (hash == NULL ||
	    !(text_starts(blob, VERSION) || text_starts(blob, OLD_VERSION)))
		return NULL;
	hash += strlen(HASH_LABEL);
	if (strspn(hash, "0123456789abcdef") != HASH_DIGITS)
		return NULL;
	return xstrndup(hash, HASH_DIGITS);
}

static void
find_pointers(const struct git *git, const char *commit, const char *known,
    const char *remotes, struct strv *hashes)
{
	/*
	 * A pointer is under 1024 bytes.  With no known, the list ends early.
	 */
	struct buf ids = git_pipe(git, NULL, "rev-list", "--objects",
	    "--no-object-names", "--filter=object:type=blob",
	    "--filter=blob:limit=1024", "--filter-provided-objects", commit,
	    "--not", remotes, *known != '\0' ? known : NULL, NULL);
	struct buf blobs;

	if (ids.len == 0)
		return;
	blobs = git_pipe(git, &ids, "cat-file", "--batch=%(objectsize)", NULL);

	/* Each is its size, a newline, its bytes and a newline. */
	for (size_t at = 0; at < blobs.len;) {
		char *end;
		size_t size = strtoul(blobs.data + at, &end, 10);
		const char *hash;

		at = (size_t)(end - blobs.data) + size + 2;
		if (*end != '\n' || at > blobs.len)
			job_fail("cannot understand git cat-file's output");
		blobs.data[at - 1] = '\0';
		if ((hash = pointer_hash(end + 1)) != NULL)
			strv_add(hashes, hash);
	}
}

static bool
has_hash(int fd, const char *hash)
{
	unsigned char block[32 * KB], sum[crypto_hash_sha256_BYTES];
	char digits[HASH_DIGITS + 1];
	crypto_hash_sha256_state state;
	ssize_t n;

	crypto_hash_sha256_init(&state);
	for (off_t at = 0; (n = pread(fd, block, sizeof(block), at)) > 0;
	     at += n)
		crypto_hash_sha256_update(&state, block, (size_t)n);
	crypto_hash_sha256_final(&state, sum);

	sodium_bin2hex(digits, sizeof(digits), sum, sizeof(sum));
	return n == 0 && strcmp(digits, hash) == 0;
}

/* It is read from inside, where a link leads nowhere that matters. */
static bool
copy_out(const struct git *inside, const char *from, const char *to)
{
	const char *draft = xasprintf("%s.%ld", to, (long)getpid());
	struct command cat = { .argv = ARGV("cat", from) };
	bool copied;

	disk_mkdirs(path_parent(to));
	cat.output_fd = open(draft, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC,
	    0644);
	if (cat.output_fd == -1)
		job_fail("cannot write %s: %s", draft, strerror(errno));

	copied = git_run_program(inside, &cat) == 0 &&
	    has_hash(cat.output_fd, path_name(to)) &&
	    fsync(cat.output_fd) == 0 && rename(draft, to) == 0;
	close(cat.output_fd);
	unlink(draft);
	return copied;
}

/*
 * Where lfs.storage has the user's git look, unless that is the usual place. It
 * may hold other projects' files, so only the user can show it to a sandbox.
 */
static const char *
other_storage(const struct git *git)
{
	const char *path = git_try(git, "config", "lfs.storage", NULL);
	const char *usual = look_resolve(xasprintf("%s/lfs", git->dir), NULL),
		   *real;

	if (path == NULL || *path == '\0' || strcmp(path, "lfs") == 0)
		return NULL;
	if (*path != '/')
		path = xasprintf("%s/%s", git->dir, path);
	real = look_resolve(path, NULL);
	return usual != NULL && real != NULL && strcmp(usual, real) == 0 ?
	    NULL :
	    path;
}

const char *
lfs_import(const struct git *inside, const char *private_dir,
    const struct git *outside, const char *commit, const char *known)
{
	struct strv hashes = { 0 };
	const char *lost = NULL;

	find_pointers(outside, commit, known, "--remotes", &hashes);
	if (hashes.n > 0 && other_storage(outside) != NULL)
		return hashes.v[0];
	STRV_FOREACH(hash, &hashes) {
		const char *name = xasprintf("lfs/objects/%.2s/%.2s/%s", hash,
		    hash + 2, hash);

		if (!disk_has(outside->dir, name) &&
		    !(disk_has(private_dir, name) &&
			copy_out(inside, xasprintf("%s/%s", private_dir, name),
			    xasprintf("%s/%s", outside->dir, name))))
			lost = hash;
	}
	return lost;
}

void
lfs_require(const struct git *inside, const char *private_dir,
    const struct git *outside, const char *commit, const char *known)
{
	const char *lost = lfs_import(inside, private_dir, outside, commit,
	    known);
	const char *storage = lost != NULL ? other_storage(outside) : NULL;

	if (storage != NULL)
		job_fail("the work has LFS files, and Toyon does not follow "
			 "lfs.storage; make %s/lfs a link to %s, then try "
			 "again",
		    outside->dir, storage);
	if (lost != NULL)
		job_fail("a commit points to the LFS file %s, which is missing "
			 "or damaged; add the file again, or drop that commit",
		    lost);
}

bool
lfs_has_pointers(const struct git *git, const char *commit, const char *known,
    const char *remote)
{
	struct strv hashes = { 0 };

	find_pointers(git, commit, known, xasprintf("--remotes=%s", remote),
	    &hashes);
	return hashes.n > 0;
}
