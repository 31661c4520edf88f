/* The rows that keep a worktree's protected paths as they are. */

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/log.h"
#include "lib/path.h"
#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/walls/guard.h"
#include "toyon-sandboxd/walls/look.h"
#include "toyon-sandboxd/walls/protected.h"
#include "toyon-sandboxd/walls/table.h"

#define CONFIGURES "configures an agent"

struct guard {
	struct boundary *b;
	struct strv was_dead;
	struct strv tops;   /* where the protected folders really are */
	struct strv strict; /* what is protected with no exception */
};

static char *
dead_list(const struct boundary *b)
{
	return home_path("worktrees/%s/etc/dead-links", b->spec->id);
}

static void
recall(struct guard *g)
{
	char *path = dead_list(g->b);
	struct buf text = { 0 };

	if (look_type(path) != 0 && file_read(path, &text, 16 * MB) == -1)
		fatal("cannot read %s", path);
	for (size_t at = 0; at < text.len; at += strlen(text.data + at) + 1)
		strv_add(&g->was_dead, text.data + at);
	buf_free(&text);
	free(path);
}

void
guard_remember(const struct boundary *b)
{
	char *path = dead_list(b);

	STRV_FOREACH(link, &b->dead) {
		int fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC,
		    0600);

		if (fd == -1 ||
		    file_write_fd(fd, link, strlen(link) + 1) == -1 ||
		    fsync(fd) == -1)
			fatal("cannot write %s", path);
		close(fd);
	}
	free(path);
}

static bool
in_worktree(const struct boundary *b, const char *path)
{
	return path_within(path, b->folder) && strcmp(path, b->folder) != 0;
}

/* A cover, or the gitfile, is the stronger protection and stays. */
static void
pin(struct boundary *b, const char *path)
{
	if (table_find(b, path)->kind == ROW_MACHINE)
		table_set(b,
		    (struct row){
			path, ROW_MACHINE, ACCESS_PROTECTED, CONFIGURES });
}

/* Whether a link may lead by way of this path. */
static bool
can_hold(const struct boundary *b, const char *path)
{
	const struct row *row = table_find(b, path);

	if (in_worktree(b, path))
		return true;
	return row->access == ACCESS_READ && !table_is_exposed(b->spec, path) &&
	    !path_within(path, "/proc");
}

/* In a/../b, nothing keeps a from being swapped for a link. */
static bool
doubles_back(const char *link)
{
	char *target = look_link(link);
	struct strv names = { 0 };
	bool entered = false, back = target == NULL;

	strv_split(&names, target != NULL ? target : "", "/");
	STRV_FOREACH(name, &names)
		if (strcmp(name, "..") == 0)
			back = back || entered;
		else if (strcmp(name, ".") != 0)
			entered = true;
	strv_free(&names);
	free(target);
	return back;
}

/*
 * Pins each link from this one on, and returns where they end.  Or else, if
 * that could not be kept from changing, covers the link and returns NULL.
 */
static char *
follow(struct guard *g, const char *link)
{
	struct boundary *b = g->b;
	struct strv links = { 0 };
	char *real = look_resolve(link, &links);
	bool known = strv_has(&g->was_dead, link);
	bool sound = real != NULL && !known && can_hold(b, real);

	if (real == NULL && !known)
		strv_add_once(&b->dead, link);
	STRV_FOREACH(step, &links)
		sound = sound && can_hold(b, step) && !doubles_back(step);
	STRV_FOREACH(step, &links)
		if (sound && in_worktree(b, step))
			pin(b, step);
	strv_free(&links);
	if (sound)
		return real;

	table_set(b,
	    (struct row){ link, ROW_TEXT, ACCESS_PROTECTED,
		"a link that would let an agent configure itself",
		text_ends(link, ".json") || text_ends(link, ".jsonc") ?
		    PROTECTED_EMPTY :
		    "" });
	free(real);
	return NULL;
}

static bool
is_link(const struct stat *st)
{
	return S_ISLNK(st->st_mode);
}

/* Protects a path, and all that the links in it lead to. */
static void
protect(struct guard *g, const char *path, bool top)
{
	char *real = look_type(path) == S_IFLNK ? follow(g, path) :
						  xstrdup(path);
	struct strv *done = top ? &g->tops : &g->strict;
	struct strv entries = { 0 }, links = { 0 };

	if (real != NULL && in_worktree(g->b, real) && !strv_has(done, real)) {
		strv_add(done, real);
		pin(g->b, real);
		look_list(real, &entries);
	}
	STRV_FOREACH(entry, &entries)
		if (!top ||
		    !text_is_among(path_name(entry), protected_exceptions))
			look_find(entry, is_link, &links);
	STRV_FOREACH(link, &links)
		protect(g, link, false);

	strv_free(&links);
	strv_free(&entries);
	free(real);
}

/* Links can make one folder's exception part of another's settings. */
static bool
is_free(const struct guard *g, const char *top, const char *path)
{
	STRV_FOREACH(other, &g->strict)
		if (path_within(path, other))
			return false;
	STRV_FOREACH(other, &g->tops)
		if (path_within(path, other) && strcmp(other, top) != 0)
			return false;
	return true;
}

/* Once the folder was empty, git stash -u would fail to remove it. */
static void
open_exception(struct boundary *b, const char *path)
{
	char *keep = xasprintf("%s/" PROTECTED_KEEP, path);

	table_add(b,
	    (struct row){ path, ROW_MACHINE, ACCESS_WRITE,
		"an agent's skills, commands or prompts" });
	if (look_type(keep) == S_IFREG)
		table_add(b, (struct row){ keep, ROW_MACHINE, ACCESS_READ });
	free(keep);
}

/* An exception that is a link gets no row: it leads where it leads. */
static void
open_exceptions(struct guard *g, const char *top)
{
	for (const char *const *name = protected_exceptions; *name != NULL;
	     name++) {
		char *path = xasprintf("%s/%s", top, *name);

		if (look_type(path) == S_IFDIR && is_free(g, top, path))
			open_exception(g->b, path);
		free(path);
	}
}

static void
protect_each(struct guard *g, const char *const *names, bool top)
{
	for (; *names != NULL; names++) {
		char *path = xasprintf("%s/%s", g->b->folder, *names);

		protect(g, path, top);
		free(path);
	}
}

void
guard_add(struct boundary *b)
{
	struct guard g = { b };

	recall(&g);
	protect_each(&g, protected_files, false);
	protect_each(&g, protected_folders, true);
	STRV_FOREACH(top, &g.tops)
		open_exceptions(&g, top);

	strv_free(&g.strict);
	strv_free(&g.tops);
	strv_free(&g.was_dead);
}
