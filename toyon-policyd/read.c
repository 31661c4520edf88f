/*
 * Reading the managed policy from its file.  Each step returns NULL, or else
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
check_folder(void)
{
	struct stat st;

	if (stat(POLICY_FOLDER, &st) == -1)
		return unreadable(POLICY_FOLDER);
	return check_owner(POLICY_FOLDER, &st);
}

static char *
load_from(int fd, struct buf *text)
{
	struct stat st;
	char *fault;

	if (fstat(fd, &st) == -1 || !S_ISREG(st.st_mode))
		return xstrdup(POLICY_FILE " must be a regular file");
	if ((fault = check_owner(POLICY_FILE, &st)) != NULL)
		return fault;
	return file_read_fd(fd, text, MB) == 0 ? NULL : unreadable(POLICY_FILE);
}

static char *
load(struct buf *text)
{
	int fd = open(POLICY_FILE, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	char *fault = fd != -1 ? load_from(fd, text) : unreadable(POLICY_FILE);

	fd_close(&fd);
	return fault;
}

static char *
parse(const struct buf *text, struct policy *p)
{
	char *fault = NULL;
	json_t *root = json_load_written(buf_str(text), text->len, POLICY_FILE,
	    &fault);

	if (root != NULL)
		fault = policy_add(p, root, POLICY_FILE);
	json_decref(root);
	return fault;
}

void
read_policy(struct policy *p)
{
	struct buf text = { 0 };
	struct stat st;
	char *fault;

	*p = (struct policy){ 0 };
	if (lstat(POLICY_FILE, &st) == -1 && errno == ENOENT)
		return;

	if ((fault = check_folder()) == NULL)
		fault = load(&text);
	if (fault == NULL)
		fault = parse(&text, p);
	if (fault != NULL)
		policy_close(p, POLICY_FILE, fault);
	free(fault);
	buf_free(&text);
}
