/*
 * Reading the managed policy from its files.  Each step returns NULL, or else
 * the fault that it found, which the caller frees.
 */

#include <sys/stat.h>

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/json.h"
#include "lib/xmalloc.h"
#include "toyon-policyd/read.h"

static char *
unreadable(const char *path)
{
	return xasprintf("cannot read %s: %s", path, strerror(errno));
}

static char *
check_owner(const char *path, const struct stat *st)
{
	if (st->st_uid != 0)
		return xasprintf("%s must belong to root", path);
	if ((st->st_mode & (S_IWGRP | S_IWOTH)) != 0)
		return xasprintf("%s must be writable by root alone", path);
	return NULL;
}

/* Whoever can write the folder can remove the file. */
static char *
check_folder(const char *folder)
{
	struct stat st;

	return stat(folder, &st) == 0 ? check_owner(folder, &st) :
					unreadable(folder);
}

/* With no file, a folder is at fault only if others could have removed one. */
static char *
check_absence(const char *folder)
{
	struct stat st;

	if (stat(folder, &st) == -1 || (st.st_mode & S_ISVTX) != 0 ||
	    (st.st_mode & (S_IWGRP | S_IWOTH)) == 0)
		return NULL;
	return check_owner(folder, &st);
}

static char *
load_from(int fd, const char *path, struct buf *text)
{
	struct stat st;
	char *fault;

	if (fstat(fd, &st) == -1 || !S_ISREG(st.st_mode))
		return xasprintf("%s must be a regular file", path);
	if ((fault = check_owner(path, &st)) != NULL)
		return fault;
	return file_read_fd(fd, text, MB) == 0 ? NULL : unreadable(path);
}

static char *
load(const char *path, struct buf *text)
{
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	char *fault = fd != -1 ? load_from(fd, path, text) : unreadable(path);

	fd_close(&fd);
	return fault;
}

static char *
add_file(const struct source *s, const char *path, struct policy *p)
{
	struct buf text = { 0 };
	json_t *root = NULL;
	struct stat st;
	char *fault;

	if (lstat(path, &st) == -1 && errno == ENOENT)
		return check_absence(s->folder);

	if ((fault = check_folder(s->folder)) == NULL)
		fault = load(path, &text);
	if (fault == NULL)
		root = s->parse(buf_str(&text), text.len, path, &fault);
	if (root != NULL)
		fault = policy_add(p, root, path);
	json_decref(root);
	buf_free(&text);
	return fault;
}

void
read_policy(const struct source *s, struct policy *p)
{
	*p = (struct policy){ 0 };
	for (; s->folder != NULL && p->fault == NULL; s++) {
		char *path = xasprintf("%s/%s", s->folder, s->name);
		char *fault = add_file(s, path, p);

		if (fault != NULL)
			policy_close(p, path, fault);
		free(fault);
		free(path);
	}
}
