/* Copying a file or a folder out of the main checkout, following no link. */

#include <sys/stat.h>

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "toyon-sandboxd/jobs/job.h"
#include "toyon-sandboxd/project/tree.h"

#define DEPTH_MAX 200
#define FILES_A_REPORT 10000

/* One thing to copy. */
struct item {
	int from, to;
	const char *name, *new_name;
	const char *parent; /* the name of the folder that it is in */
	unsigned type;	    /* as readdir has it */
	int depth;
};

static int copy_item(struct tree_copy *, struct item);

static int
copy_link(const struct tree_copy *c, const struct item *item)
{
	char target[PATH_MAX], *moved;
	ssize_t len = readlinkat(item->from, item->name, target,
	    sizeof(target) - 1);
	int result;

	if (len == -1)
		return -1;
	target[len] = '\0';
	moved = relocate_text(c->relocation, item->name, target);
	result = symlinkat(moved, item->to, item->new_name);
	free(moved);
	return result;
}

/* Returns 1 if the text needed no change, and so nothing was written. */
static int
copy_relocated(const struct tree_copy *c, const struct item *item, int in,
    int out)
{
	struct buf text = { 0 };
	int result = file_read_fd(in, &text, MB) == -1 ||
		lseek(in, 0, SEEK_SET) == -1 ?
	    -1 :
	    1;
	char *moved;

	if (result == 1 && strlen(buf_str(&text)) == text.len) {
		moved = relocate_text(c->relocation, item->name,
		    buf_str(&text));
		if (strcmp(moved, buf_str(&text)) != 0)
			result = file_write_fd(out, moved, strlen(moved));
		free(moved);
	}
	buf_free(&text);
	return result;
}

/* A changed file keeps its new time, so that Python compiles it afresh. */
static int
copy_file(const struct tree_copy *c, const struct item *item)
{
	int in = openat(item->from, item->name,
	    O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	int out = -1, result = -1;
	struct stat st;

	if (in != -1 && fstat(in, &st) == 0)
		out = openat(item->to, item->new_name,
		    O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, st.st_mode & 0777);
	if (out != -1)
		result = st.st_size <= (off_t)MB &&
			relocate_concerns(item->parent, item->name) ?
		    copy_relocated(c, item, in, out) :
		    1;
	if (result == 1 && (result = tree_copy_bytes(in, out, st.st_size)) == 0)
		result = futimens(out,
		    (struct timespec[]){ st.st_atim, st.st_mtim });
	fd_close(&in);
	fd_close(&out);
	return result;
}

/* Bundlers keep what they built from the main checkout among the packages. */
static bool
is_left_out(const char *parent, const char *name)
{
	if (name[0] != '.')
		return false;
	return strcmp(name, ".") == 0 || strcmp(name, "..") == 0 ||
	    strcmp(name, ".git") == 0 ||
	    (strcmp(parent, "node_modules") == 0 &&
		(strcmp(name, ".cache") == 0 || strcmp(name, ".tmp") == 0 ||
		    strcmp(name, ".vite") == 0 ||
		    strcmp(name, ".vite-temp") == 0));
}

static int
copy_folder(struct tree_copy *c, const struct item *item)
{
	int in = openat(item->from, item->name, FILE_OPEN_FOLDER), out = -1,
	    result, saved;
	DIR *dir = in != -1 ? fdopendir(in) : NULL;
	const struct dirent *entry;

	if (dir == NULL) {
		fd_close(&in);
		return -1;
	}
	if (mkdirat(item->to, item->new_name, 0777) == 0)
		out = openat(item->to, item->new_name, FILE_OPEN_FOLDER);

	result = out != -1 ? 0 : -1;
	while (result == 0 && (entry = readdir(dir)) != NULL)
		if (!is_left_out(item->name, entry->d_name))
			result = copy_item(c,
			    (struct item){ in, out, entry->d_name,
				entry->d_name, item->name, entry->d_type,
				item->depth + 1 });

	saved = errno;
	closedir(dir);
	fd_close(&out);
	errno = saved;
	return result;
}

/* Sockets, pipes and devices are passed over. */
static int
copy_item(struct tree_copy *c, struct item item)
{
	struct stat st;

	if (item.depth > DEPTH_MAX) {
		errno = ELOOP;
		return -1;
	}
	if (item.type == DT_UNKNOWN) {
		if (fstatat(item.from, item.name, &st, AT_SYMLINK_NOFOLLOW) ==
		    -1)
			return -1;
		item.type = IFTODT(st.st_mode);
	}

	if (item.type == DT_DIR && item.depth == 0)
		job_progress("Copying %s", c->shown);
	if (item.type == DT_DIR)
		return copy_folder(c, &item);
	if (++c->files % FILES_A_REPORT == 0)
		job_progress("Copying %s: %zu files so far", c->shown,
		    c->files);
	if (item.type == DT_LNK)
		return copy_link(c, &item);
	return item.type == DT_REG ? copy_file(c, &item) : 0;
}

int
tree_copy(struct tree_copy *c, int from, const char *name, int to,
    const char *new_name)
{
	return copy_item(c,
	    (struct item){ from, to, name, new_name, "", DT_UNKNOWN });
}
