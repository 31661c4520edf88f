/* Small files that no sandbox can write. */

#include <sys/stat.h>

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/path.h"
#include "lib/strv.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/jobs/job.h"

#define TEXT_MAX (256 * MB)

bool
disk_has(const char *folder, const char *name)
{
	struct stat st;

	return lstat(xasprintf("%s/%s", folder, name), &st) == 0;
}

struct stat
disk_stat(const char *path)
{
	struct stat st;

	return lstat(path, &st) == 0 ? st : (struct stat){ 0 };
}

const char *
disk_read(const char *path)
{
	struct buf text = { 0 };

	return file_read(path, &text, TEXT_MAX) == 0 ? buf_str(&text) : "";
}

void
disk_write(const char *path, const char *text)
{
	const char *fresh = xasprintf("%s.new", path);
	int fd;

	if (strcmp(disk_read(path), text) == 0)
		return;

	unlink(fresh);
	fd = open(fresh, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
	if (fd == -1 || file_write_fd(fd, text, strlen(text)) == -1 ||
	    close(fd) == -1 || rename(fresh, path) == -1)
		job_fail("cannot write %s: %s", path, strerror(errno));
}

void
disk_mkdirs(const char *path)
{
	if (file_mkdirs(path) == -1)
		job_fail("cannot make %s: %s", path, strerror(errno));
}

void
disk_remove(const char *path)
{
	if (file_remove_tree(path) == -1)
		job_fail("cannot remove %s: %s", path, strerror(errno));
}

void
disk_move(const char *from, const char *to)
{
	if (rename(from, to) == -1 || file_sync_folder(path_parent(to)) == -1)
		job_fail("cannot move %s to %s: %s", from, to, strerror(errno));
}

void
disk_discard(const char *path)
{
	if (rename(path,
		xasprintf("%s" DISK_DISCARDED "%08x", path, arc4random())) ==
		-1 &&
	    errno != ENOENT)
		job_fail("cannot remove %s: %s", path, strerror(errno));
}

int
disk_scratch(const char *folder)
{
	char *path = xasprintf("%s/scratch-XXXXXX", folder);
	int fd = mkostemp(path, O_CLOEXEC);

	if (fd == -1 || unlink(path) == -1)
		job_fail("cannot write in %s: %s", folder, strerror(errno));
	return fd;
}

int
disk_open_parent(const char *top, const char *path, bool make)
{
	int folder = open(top, FILE_OPEN_FOLDER);
	struct strv names = { 0 };

	strv_split(&names, path, "/");
	for (size_t i = 0; i + 1 < names.n && folder != -1; i++) {
		int above = folder;

		if (make)
			mkdirat(above, names.v[i], 0777);
		folder = openat(above, names.v[i], FILE_OPEN_FOLDER);
		fd_close(&above);
	}
	strv_free(&names);
	return folder;
}

int
disk_stat_under(const char *top, const char *path, struct stat *st)
{
	char *rooted = xasprintf("/%s", path);
	int folder = -1, result = -1;

	errno = ENOENT;
	if (path_is_clean(rooted) &&
	    (folder = disk_open_parent(top, path, false)) != -1)
		result = fstatat(folder, path_name(rooted), st,
		    AT_SYMLINK_NOFOLLOW);
	if (errno == ENOTDIR || errno == ELOOP)
		errno = ENOENT;
	fd_close(&folder);
	free(rooted);
	return result;
}
