/* Git and the protected paths. */

#include <sys/stat.h>

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/path.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/sides/guarded.h"
#include "toyon-sandboxd/git/sides/linked.h"
#include "toyon-sandboxd/walls/look.h"
#include "toyon-sandboxd/walls/protected.h"

/* Patterns for the protected paths, marked in, and their exceptions, out. */
static void
add_patterns(struct buf *text, const char *in, const char *out)
{
	for (size_t i = 0; protected_files[i] != NULL; i++)
		buf_addf(text, "%s/%s\n", in, protected_files[i]);

	for (size_t i = 0; protected_folders[i] != NULL; i++) {
		const char *folder = protected_folders[i];

		buf_addf(text, "%s/%s\n", in, folder);
		buf_addf(text, "%s/%s/\n", out, folder);
		buf_addf(text, "%s/%s/*\n", in, folder);
		for (size_t j = 0; protected_exceptions[j] != NULL; j++)
			buf_addf(text, "%s/%s/%s/\n", out, folder,
			    protected_exceptions[j]);
	}
}

const char *
guarded_sparse_patterns(const struct worktree *w)
{
	struct buf text = { 0 };

	buf_adds(&text, "/*\n");
	add_patterns(&text, "!", "");
	linked_add_patterns(w, &text);
	return buf_str(&text);
}

bool
guarded_has(const struct worktree *w, const char *path)
{
	return protected_path(path) || linked_has(w, path);
}

void
guarded_skip(const struct worktree *w, const struct change *changes)
{
	struct buf paths = { 0 };

	for (const struct change *c = changes; c != NULL; c = c->next)
		if (c->to.mode != ENTRY_ABSENT && guarded_has(w, c->path))
			buf_add(&paths, c->path, strlen(c->path) + 1);
	if (paths.len > 0)
		git_pipe(&w->inner, &paths, "update-index", "--skip-worktree",
		    "-z", "--stdin", NULL);
}

/* Git complains of a plain name that is ignored, even in an exclusion. */
static void
exclude(const char *path, const char *rest, struct strv *pathspecs)
{
	struct buf text = { 0 };

	for (; *path != '\0'; path++)
		buf_addf(&text, *path == '/' ? "%c" : "\\%c", *path);
	strv_addf(pathspecs, ":(exclude,glob)%s%s", buf_str(&text), rest);
}

/* A pathspec has no exceptions, so a folder that may have some is spelt out. */
static void
exclude_tree(const struct worktree *w, const char *path, bool top,
    struct strv *pathspecs)
{
	const char *whole = xasprintf("%s/%s", w->files, path);
	mode_t type = look_type(whole);
	struct strv entries = { 0 };

	if (type == 0 || !guarded_has(w, path))
		return;
	if (type != S_IFDIR)
		exclude(path, "", pathspecs);
	else if (top)
		look_list(whole, &entries);
	else if (guarded_has(w, xasprintf("%s/any", path)))
		exclude(path, "/**", pathspecs);
	STRV_FOREACH(entry, &entries)
		exclude_tree(w, entry + strlen(w->files) + 1, false, pathspecs);
}

void
guarded_exclude(const struct worktree *w, struct strv *pathspecs)
{
	struct strv tops = { 0 };

	strv_extend(&tops, protected_files);
	strv_extend(&tops, protected_folders);
	linked_targets(w, &tops);
	STRV_FOREACH(path, &tops)
		exclude_tree(w, path, true, pathspecs);
}

void
guarded_call_out(const struct worktree *w, const struct change *changes,
    struct strv *paths)
{
	for (const struct change *c = changes; c != NULL; c = c->next)
		if (changes_configure(c) || linked_has(w, c->path))
			strv_add(paths, c->path);
}

const char *
guarded_ignore_inside(void)
{
	struct buf text = { 0 };

	add_patterns(&text, "", "!");
	buf_adds(&text, PROTECTED_KEEP "\n");
	return buf_str(&text);
}

/* Opens a plain file among the files, following no link. */
static int
open_file(const struct worktree *w, const char *path, int flags)
{
	int folder = disk_open_parent(w->files, path, (flags & O_CREAT) != 0),
	    fd;
	struct stat st;

	if (folder == -1)
		return -1;
	fd = openat(folder, path_name(path),
	    flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0666);
	fd_close(&folder);

	if (fd != -1 && (fstat(fd, &st) == -1 || !S_ISREG(st.st_mode))) {
		fd_close(&fd);
		errno = EINVAL;
	}
	return fd;
}

static bool
is_absent(const struct worktree *w, const char *path)
{
	int fd = open_file(w, path, O_RDONLY);
	bool absent = fd == -1 && errno == ENOENT;

	fd_close(&fd);
	return absent;
}

static bool
holds(const struct worktree *w, const char *path, const char *text, size_t len)
{
	int fd = open_file(w, path, O_RDONLY);
	struct buf found = { 0 };
	bool same = fd != -1 && file_read_fd(fd, &found, len) == 0 &&
	    found.len == len && memcmp(buf_str(&found), text, len) == 0;

	fd_close(&fd);
	buf_free(&found);
	return same;
}

static bool
is_vacant(const struct worktree *w, const char *path)
{
	return is_absent(w, path) || strcmp(path, PROTECTED_LITTER) == 0 ||
	    holds(w, path, PROTECTED_IGNORE, strlen(PROTECTED_IGNORE)) ||
	    holds(w, path, PROTECTED_EMPTY, strlen(PROTECTED_EMPTY));
}

const char *
guarded_ignore_outside(const struct worktree *w)
{
	struct buf text = { 0 };

	for (size_t i = 0; protected_files[i] != NULL; i++)
		if (is_vacant(w, protected_files[i]))
			buf_addf(&text, "/%s\n", protected_files[i]);
	buf_adds(&text, "/" PROTECTED_LITTER "\n" PROTECTED_KEEP "\n");
	return buf_str(&text);
}

static bool
is_file(const struct entry *entry)
{
	return entry->mode == ENTRY_FILE || entry->mode == ENTRY_PROGRAM;
}

static struct buf
blob(const struct worktree *w, const struct entry *entry)
{
	return git_pipe(&w->shared, NULL, "cat-file", "blob", entry->id, NULL);
}

static bool
matches(const struct worktree *w, const char *path, const struct entry *entry)
{
	struct buf text;

	if (entry->mode == ENTRY_ABSENT)
		return is_vacant(w, path);
	if (!is_file(entry))
		return false;
	text = blob(w, entry);
	return holds(w, path, buf_str(&text), text.len);
}

/* In place: a new file under the name would not have the sandbox's mount. */
static bool
overwrite(const struct worktree *w, const char *path, const char *text,
    size_t len, bool program)
{
	int fd = open_file(w, path, O_WRONLY | O_CREAT);
	bool done = fd != -1 && file_write_fd(fd, text, len) == 0 &&
	    ftruncate(fd, (off_t)len) == 0 &&
	    fchmod(fd, program ? 0755 : 0644) == 0;

	fd_close(&fd);
	return done;
}

static bool
vacate(const struct worktree *w, const char *path)
{
	int folder;
	bool done;

	if (linked_is_target(w, path))
		return false;
	if (strchr(path, '/') == NULL)
		return overwrite(w, path, PROTECTED_EMPTY,
		    strlen(PROTECTED_EMPTY), false);

	folder = disk_open_parent(w->files, path, false);
	done = folder != -1 && unlinkat(folder, path_name(path), 0) == 0;
	fd_close(&folder);
	return done;
}

/* Returns whether the file is as the change leaves it. */
static bool
apply(const struct worktree *w, const struct change *change)
{
	struct buf text;

	if (!matches(w, change->path, &change->from))
		return matches(w, change->path, &change->to);
	if (change->to.mode == ENTRY_ABSENT)
		return vacate(w, change->path);
	if (!is_file(&change->to))
		return false;

	text = blob(w, &change->to);
	return overwrite(w, change->path, buf_str(&text), text.len,
	    change->to.mode == ENTRY_PROGRAM);
}

void
guarded_refresh(struct worktree *w, const char *base, const char *tip)
{
	const char *ref = worktree_ref(w, "base"), *old, *taken;

	if (*base == '\0' || *tip == '\0')
		return;
	old = git_commit(&w->shared, ref);
	taken = git_try(&w->shared, "merge-base", base, tip, NULL);

	/* Going back would let an agent pick settings that were withdrawn. */
	if (taken == NULL || strcmp(taken, old) == 0 ||
	    !git_contains(&w->shared, taken, old))
		return;

	for (const struct change *c = changes_between(&w->shared, old, taken);
	     c != NULL; c = c->next)
		if (guarded_has(w, c->path))
			strv_addf(&w->notes, "%s changed on %s, %s.", c->path,
			    w->spec->base,
			    apply(w, c) ?
				"and the worktree now has it" :
				"but the worktree's copy was edited or is a "
				"link, so it was left as it is");
	git_ask(&w->shared, "update-ref", ref, taken, NULL);
}
