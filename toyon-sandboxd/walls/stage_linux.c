/* Builds a sandbox's root from its boundary, row by row. */

#include <sys/mount.h>

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/log.h"
#include "lib/path.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/walls/look.h"
#include "toyon-sandboxd/walls/mount.h"
#include "toyon-sandboxd/walls/stage.h"
#include "toyon-sandboxd/walls/superuser.h"
#include "toyon-sandboxd/walls/table.h"

/* An empty file and an empty folder that nobody can open. */
#define SEALED_FILE STAGE "/sealed-file"
#define SEALED_FOLDER STAGE "/sealed-folder"

/* An empty file takes the kernel's memory, and counts toward no size. */
#define SCRATCH_FILES "500000"

/* All sandboxes and containers draw on the same three thousand. */
#define TERMINALS "256"

struct stage {
	const struct boundary *b;
	int stock; /* a folder in memory, for all that is made up */
	int root;
	unsigned stocked;
	int *to_freeze; /* made-up folders, writable until they are filled */
	size_t freeze_count;
};

static int
need(int result, const char *path)
{
	if (result == -1)
		fatal("cannot mount %s in the sandbox", path);
	return result;
}

static bool
is_folder(int fd)
{
	struct stat st;

	return fstat(fd, &st) == 0 && S_ISDIR(st.st_mode);
}

static int
copy(int folder, const char *path, unsigned flags)
{
	int place = need(mount_place(folder, path), path);
	int tree = need(mount_copy(place, flags), path);

	close(place);
	return tree;
}

/* Makes a file with this text, or a folder if it is NULL. */
static int
make(int folder, const char *name, const char *text, mode_t mode)
{
	if (text == NULL)
		return mkdirat(folder, name, mode);
	return file_create(folder, name, text, mode & 0666);
}

static int
from_stock(struct stage *s, const char *text, mode_t mode)
{
	char *name = xasprintf("%u", s->stocked++);
	int tree;

	need(make(s->stock, name, text, mode), STAGE);
	tree = copy(s->stock, name, text != NULL ? MOUNT_READ_ONLY : 0);
	free(name);
	if (text == NULL) {
		s->to_freeze = xreallocarray(s->to_freeze, s->freeze_count + 1,
		    sizeof(int));
		s->to_freeze[s->freeze_count++] = need(dup(tree), STAGE);
	}
	return tree;
}

/* Opens a folder of the new root, making what is missing of the way to it. */
static int
make_way(const struct stage *s, const char *path)
{
	int fd = mount_place(s->root, path[1] != '\0' ? path + 1 : ".");

	if (fd == -1 && errno == ENOENT) {
		char *parent = path_parent(path);
		int above = make_way(s, parent);

		need(make(above, path_name(path), NULL, 0755), path);
		fd = mount_place(above, path_name(path));
		close(above);
		free(parent);
	}
	return need(fd, path);
}

/* What a sandbox left under that name in its temp folder has to make room. */
static void
clear(int folder, const char *name, bool for_folder)
{
	struct stat st;
	char *aside;

	if (fstatat(folder, name, &st, AT_SYMLINK_NOFOLLOW) == -1 ||
	    (for_folder ? S_ISDIR(st.st_mode) : S_ISREG(st.st_mode)))
		return;
	aside = xasprintf("displaced-%08x", arc4random());
	need(renameat(folder, name, folder, aside), name);
	free(aside);
}

/* Puts the tree at a path of the new root, and closes it. */
static void
attach(const struct stage *s, int tree, const char *path)
{
	int place = need(mount_place(s->root, path + 1), path);

	need(mount_attach(tree, place), path);
	close(place);
	close(tree);
}

static void
make_mount_point(const struct stage *s, const char *path, bool for_folder)
{
	char *parent = path_parent(path);
	int folder = make_way(s, parent);

	clear(folder, path_name(path), for_folder);
	if (make(folder, path_name(path), for_folder ? NULL : "", 0755) == -1 &&
	    errno != EEXIST)
		need(-1, path);
	close(folder);
	free(parent);
}

static int
cover_for(struct stage *s, const char *path, bool sealed)
{
	bool folder = look_type(path) == S_IFDIR;

	if (sealed)
		return copy(AT_FDCWD, folder ? SEALED_FOLDER : SEALED_FILE,
		    MOUNT_READ_ONLY);
	return from_stock(s, folder ? NULL : "", 0755);
}

static int
tree_for(struct stage *s, const struct row *row)
{
	unsigned flags = (row->access != ACCESS_WRITE ? MOUNT_READ_ONLY : 0) |
	    (row->flags & ROW_DEVICE ? MOUNT_DEVICES : 0);

	switch (row->kind) {
	case ROW_MACHINE:
		return copy(AT_FDCWD, row->path, flags);
	case ROW_MOVED:
		return copy(AT_FDCWD, row->source, flags);
	case ROW_SCRATCH:
		return need(mount_fresh("tmpfs",
				ARGV("mode", "0755", "size", row->source,
				    "nr_inodes", SCRATCH_FILES),
				0),
		    row->path);
	case ROW_TEXT:
		return from_stock(s, row->source, 0644);
	case ROW_COVER:
		return cover_for(s, row->path, row->flags & ROW_SEALED);
	default:
		return from_stock(s, NULL,
		    row->flags & ROW_UNLISTED ? 0311 : 0755);
	}
}

/* The slow way to what superuser_disown does, for any file system. */
static void
seal_private(struct stage *s, const struct row *row)
{
	struct strv found = { 0 };

	look_find(row->path, superuser_only, &found);
	STRV_FOREACH(path, &found)
		attach(s, cover_for(s, path, true), path);
	strv_free(&found);
}

static void
mount_row(struct stage *s, const struct row *row, const struct row *above)
{
	int tree = tree_for(s, row);
	bool exposed = (row->flags & ROW_SYSTEM) && superuser_owns_system() &&
	    !superuser_disown(tree);

	if (above->kind != ROW_MACHINE)
		make_mount_point(s, row->path, is_folder(tree));
	attach(s, tree, row->path);
	if (exposed)
		seal_private(s, row);
}

/* For a file, link or folder that needs no mount of its own. */
static void
write_row(const struct stage *s, const struct row *row)
{
	char *parent = path_parent(row->path);
	const char *name = path_name(row->path);
	int folder = make_way(s, parent);

	if (row->kind != ROW_LINK)
		need(make(folder, name,
			 row->kind == ROW_TEXT ? row->source : NULL, 0755),
		    row->path);
	else if (symlinkat(row->source, folder, name) == -1 && errno != EEXIST)
		need(-1, row->path);
	close(folder);
	free(parent);
}

static void
add_row(struct stage *s, const struct row *row)
{
	const struct row *above = table_above(s->b, row->path);

	if (row->kind == ROW_LINK ||
	    (row->kind == ROW_TEXT && row_is_made_up(above)) ||
	    (row->kind == ROW_FOLDER && above->kind == ROW_FOLDER))
		write_row(s, row);
	else
		mount_row(s, row, above);
}

static void
open_stage(struct stage *s)
{
	int place;

	if (mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == -1)
		fatal("cannot make the sandbox's mounts private");
	s->stock = need(mount_fresh("tmpfs", ARGV("mode", "0755"), 0), STAGE);
	place = need(mount_place(AT_FDCWD, STAGE), STAGE);
	need(mount_attach(s->stock, place), STAGE);
	close(place);

	need(make(AT_FDCWD, SEALED_FILE, "", 0), STAGE);
	need(make(AT_FDCWD, SEALED_FOLDER, NULL, 0), STAGE);
	need(make(AT_FDCWD, STAGE_ROOT, NULL, 0755), STAGE);

	s->root = from_stock(s, NULL, 0755);
	place = need(mount_place(AT_FDCWD, STAGE_ROOT), STAGE);
	need(mount_attach(s->root, place), STAGE);
	close(place);
}

void
stage_build(const struct boundary *b)
{
	struct stage s = { b };

	open_stage(&s);
	for (size_t i = 1; i < b->count; i++)
		add_row(&s, &b->rows[i]);
	attach(&s,
	    need(mount_fresh("devpts",
		     ARGV("ptmxmode", "0666", "mode", "0620", "max", TERMINALS),
		     MOUNT_DEVICES),
		"/dev/pts"),
	    "/dev/pts");

	for (size_t i = 0; i < s.freeze_count; i++) {
		need(mount_freeze(s.to_freeze[i]), STAGE);
		close(s.to_freeze[i]);
	}
	free(s.to_freeze);
	close(s.root);
	close(s.stock);
}
