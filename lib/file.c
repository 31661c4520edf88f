/* Whole files and folders. */

#include <sys/stat.h>
#include <sys/statvfs.h>

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/path.h"
#include "lib/xmalloc.h"

int
file_read_fd(int fd, struct buf *out, size_t max)
{
	size_t total = 0;
	ssize_t n;

	while ((n = read(fd, buf_reserve(out, 32 * KB), 32 * KB)) != 0) {
		if (n == -1 && errno == EINTR)
			continue;
		if (n == -1)
			return -1;

		buf_commit(out, (size_t)n);
		if ((total += (size_t)n) > max) {
			errno = EFBIG;
			return -1;
		}
	}
	return 0;
}

int
file_read(const char *path, struct buf *out, size_t max)
{
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC), result = -1;
	struct stat st;

	if (fd != -1 && fstat(fd, &st) == 0) {
		if (S_ISREG(st.st_mode))
			result = file_read_fd(fd, out, max);
		else
			errno = S_ISDIR(st.st_mode) ? EISDIR : EINVAL;
	}
	fd_close(&fd);
	return result;
}

int
file_read_split(const char *path, const char *separators, struct strv *pieces,
    size_t max)
{
	struct buf text = { 0 };
	int result = file_read(path, &text, max);

	if (result == 0)
		strv_split(pieces, buf_str(&text), separators);
	buf_free(&text);
	return result;
}

static int
list(const char *folder, struct strv *names, bool all)
{
	DIR *dir = opendir(folder);
	const struct dirent *entry;

	if (dir == NULL)
		return -1;
	while ((entry = readdir(dir)) != NULL)
		if (entry->d_name[0] != '.' ||
		    (all && strcmp(entry->d_name, ".") != 0 &&
			strcmp(entry->d_name, "..") != 0))
			strv_add(names, entry->d_name);
	closedir(dir);
	return 0;
}

int
file_list(const char *folder, struct strv *names)
{
	return list(folder, names, true);
}

int
file_list_visible(const char *folder, struct strv *names)
{
	return list(folder, names, false);
}

int
file_set(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY | O_CLOEXEC);
	int result = fd != -1 ? file_write_fd(fd, text, strlen(text)) : -1;

	fd_close(&fd);
	return result;
}

int
file_write_fd(int fd, const void *bytes, size_t len)
{
	for (size_t done = 0; done < len;) {
		ssize_t n = write(fd, (const char *)bytes + done, len - done);

		if (n == -1 && errno != EINTR)
			return -1;
		if (n > 0)
			done += (size_t)n;
	}
	return 0;
}

int
file_in_memory(const void *bytes, size_t len)
{
	int fd = fd_memory_file();

	if (fd != -1 &&
	    (file_write_fd(fd, bytes, len) == -1 ||
		lseek(fd, 0, SEEK_SET) == -1))
		fd_close(&fd);
	return fd;
}

int
file_create(int folder, const char *name, const char *text, mode_t mode)
{
	int fd = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
	    mode);
	int result = fd != -1 ? file_write_fd(fd, text, strlen(text)) : -1;
	int saved = errno;

	if (fd != -1 && result == -1)
		unlinkat(folder, name, 0);
	fd_close(&fd);
	errno = saved;
	return result;
}

int
file_sync_folder(const char *path)
{
	int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	int result = fd != -1 ? fsync(fd) : -1;

	fd_close(&fd);
	return result;
}

int
file_replace(const char *path, const void *bytes, size_t len, mode_t mode)
{
	char *fresh = xasprintf("%s.new", path), *folder = path_parent(path);
	int fd, result = -1, saved;

	unlink(fresh);
	fd = open(fresh, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
	if (fd != -1 && file_write_fd(fd, bytes, len) == 0 && fsync(fd) == 0 &&
	    rename(fresh, path) == 0)
		result = file_sync_folder(folder);

	saved = errno;
	if (result == -1)
		unlink(fresh);
	fd_close(&fd);
	free(folder);
	free(fresh);
	errno = saved;
	return result;
}

/* A program that met the end has since removed what it had begun. */
bool
file_disk_is_full(const char *path)
{
	struct statvfs disk;

	return statvfs(path, &disk) == 0 &&
	    ((disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < 256 * KB) ||
		(disk.f_files > 0 && disk.f_favail < 16));
}

int
file_mkdirs(const char *path)
{
	char *parent;
	int result;

	if (mkdir(path, 0700) == 0 || errno == EEXIST)
		return 0;
	if (errno != ENOENT || strchr(path, '/') == NULL)
		return -1;

	parent = path_parent(path);
	result = file_mkdirs(parent);
	free(parent);
	if (result == -1)
		return -1;
	return mkdir(path, 0700) == 0 || errno == EEXIST ? 0 : -1;
}

static int
remove_at(int parent, const char *name)
{
	struct dirent *entry;
	int fd, failure = 0;
	DIR *dir;

	if (unlinkat(parent, name, 0) == 0 || errno == ENOENT)
		return 0;
	if (errno != EISDIR && errno != EPERM)
		return -1;

	/* Go's module cache, for one, is made of read-only folders. */
	if (faccessat(parent, name, R_OK | W_OK | X_OK, 0) == -1 &&
	    fchmodat(parent, name, 0700, AT_SYMLINK_NOFOLLOW) == -1)
		return -1;
	fd = openat(parent, name, FILE_OPEN_FOLDER);
	if (fd == -1 || (dir = fdopendir(fd)) == NULL) {
		fd_close(&fd);
		return -1;
	}

	while ((entry = readdir(dir)) != NULL)
		if (strcmp(entry->d_name, ".") != 0 &&
		    strcmp(entry->d_name, "..") != 0 &&
		    remove_at(fd, entry->d_name) == -1)
			failure = errno;
	closedir(dir);

	errno = failure;
	return failure != 0 ? -1 : unlinkat(parent, name, AT_REMOVEDIR);
}

int
file_remove_tree(const char *path)
{
	return remove_at(AT_FDCWD, path);
}
