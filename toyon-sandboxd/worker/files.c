/* Reading and saving the worktree's files. */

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
#include "lib/xmalloc.h"
#include "toyon-sandboxd/worker/files.h"
#include "toyon-sandboxd/worker/resolve.h"

#define NO_LINK (O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)

/* Each function returns NULL, or a constant that says what is wrong. */
struct file {
	char *path; /* with its links resolved */
	int folder; /* -1 if that is missing too */
	bool exists;
	mode_t mode;
	struct buf bytes;
};

/* The path has no link in it, so one that is met was put there just now. */
static int
open_folder(const struct plan *plan, const char *path, bool make)
{
	int folder = open(plan->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	struct strv names = { 0 };
	int error = errno;

	strv_split(&names, path + strlen(plan->folder), "/");
	for (size_t i = 0; i + 1 < names.n && folder != -1; i++) {
		int above = folder;

		if (make)
			mkdirat(above, names.v[i], 0777);
		folder = openat(above, names.v[i], O_DIRECTORY | NO_LINK);
		error = errno;
		close(above);
	}
	strv_free(&names);
	errno = error;
	return folder;
}

static const char *
read_file(struct file *f)
{
	int fd = openat(f->folder, path_name(f->path), O_RDONLY | NO_LINK);
	const char *why = NULL;
	struct stat st;

	if (fd == -1)
		return errno == ENOENT ? NULL : strerror(errno);

	if (fstat(fd, &st) == -1 || !S_ISREG(st.st_mode))
		why = "it is not a plain file";
	else if (file_read_fd(fd, &f->bytes, EDITED_MAX) == -1)
		why = errno == EFBIG ? "it is over 4 MB; use toyonctl exec" :
				       strerror(errno);
	else {
		f->exists = true;
		f->mode = st.st_mode & 0777;
	}
	close(fd);
	return why;
}

static const char *
find(const struct plan *plan, const char *path, bool to_save, struct file *f)
{
	enum access access;

	f->path = resolve(plan, path, &access);
	if (access == ACCESS_HIDDEN || !path_within(f->path, plan->folder))
		return "it leads out of the worktree";
	if (strcmp(f->path, plan->folder) == 0)
		return "it is not a plain file";
	if (to_save && access != ACCESS_WRITE)
		return "it configures an agent or git; edit it outside Toyon";

	if ((f->folder = open_folder(plan, f->path, to_save)) == -1)
		return errno == ENOENT && !to_save ? NULL : strerror(errno);
	return read_file(f);
}

/* A crash leaves the old file or the new one. */
static const char *
replace(const struct file *f, const char *bytes, size_t len)
{
	char *draft = xasprintf(".toyon-save-%08x", arc4random());
	int fd = openat(f->folder, draft,
	    O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	const char *why = NULL;

	if (fd == -1 || (f->exists && fchmod(fd, f->mode) == -1) ||
	    file_write_fd(fd, bytes, len) == -1 || fsync(fd) == -1 ||
	    renameat(f->folder, draft, f->folder, path_name(f->path)) == -1) {
		why = strerror(errno);
		unlinkat(f->folder, draft, 0);
	}
	fd_close(&fd);
	free(draft);
	return why;
}

struct request {
	const char *path;
	bool saves, existed;
	const char *old, *new;
	size_t old_len, new_len;
};

static const char *
save(const struct file *f, const struct request *r)
{
	if (f->exists != r->existed || f->bytes.len != r->old_len ||
	    memcmp(buf_str(&f->bytes), r->old, r->old_len) != 0)
		return EDITED_STALE;
	return replace(f, r->new, r->new_len);
}

bool
files_answer(const struct plan *plan, struct chan *chan, struct msg *m)
{
	struct request r = { msg_get_str(m), m->type == MSG_FILE_SAVE };
	struct msg answer = msg_new(MSG_FILE, m->id);
	struct file f = { .folder = -1 };
	const char *why;

	if (r.saves) {
		r.existed = msg_get_bool(m);
		r.old = msg_get_bytes(m, &r.old_len);
		r.new = msg_get_bytes(m, &r.new_len);
	}
	if (!msg_end(m))
		return false;

	if ((why = find(plan, r.path, r.saves, &f)) == NULL && r.saves)
		why = save(&f, &r);
	msg_put_str(&answer, why);
	msg_put_bool(&answer, f.exists);
	msg_put_bytes(&answer, buf_str(&f.bytes), r.saves ? 0 : f.bytes.len);
	chan_send(chan, &answer);

	fd_close(&f.folder);
	buf_free(&f.bytes);
	free(f.path);
	return true;
}
