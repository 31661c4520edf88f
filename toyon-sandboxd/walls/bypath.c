/* A boundary without mounts. */

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/log.h"
#include "lib/path.h"
#include "lib/terms/home.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/walls/bypath.h"

/* Whether the row is the stand-in home, or something made up in it. */
static bool
is_in_stand_in(const struct boundary *b, const struct row *row)
{
	if (strcmp(row->path, b->home) == 0)
		return row->kind == ROW_SCRATCH;
	return path_within(row->path, b->home) && row->kind != ROW_MACHINE &&
	    row->kind != ROW_MOVED && row->access != ACCESS_HIDDEN &&
	    is_in_stand_in(b, table_above(b, row->path));
}

static char *
in_stand_in(const struct boundary *b, const char *stand_in, const char *path)
{
	return xasprintf("%s%s", stand_in, path + strlen(b->home));
}

/* Where the thing is that a sandbox with mounts would find at this path. */
static char *
locate(const struct boundary *b, const char *stand_in, const char *path)
{
	const struct row *row;

	if (!path_is_clean(path))
		return xstrdup(path);
	row = table_find(b, path);
	if (row->kind == ROW_MOVED)
		return xasprintf("%s%s", row->source, path + strlen(row->path));
	return is_in_stand_in(b, row) ? in_stand_in(b, stand_in, path) :
					xstrdup(path);
}

static bool
is_gitfile(const struct row *row)
{
	return row->kind == ROW_MOVED && row->access == ACCESS_PROTECTED;
}

/* Where git looks next if it finds no .git in the worktree. */
static char *
next_gitfile(const struct boundary *b)
{
	char *above = path_parent(b->folder);
	char *path = xasprintf("%s/.git", above);

	free(above);
	return path;
}

static void
add_cover(struct boundary *flat, const struct row *row, const char *why)
{
	table_add(flat,
	    (struct row){ row->path, ROW_COVER,
		row->access == ACCESS_PROTECTED ? ACCESS_PROTECTED :
						  ACCESS_HIDDEN,
		why });
}

static void
add_made_up(struct boundary *flat, const struct boundary *b,
    const char *stand_in, struct row row)
{
	char *place = in_stand_in(b, stand_in, row.path);

	if (strcmp(row.path, b->home) == 0)
		add_cover(flat, &row, "your home");
	if (row.kind == ROW_SCRATCH || row.kind == ROW_FOLDER)
		table_add(flat,
		    (struct row){ place, ROW_MACHINE, row.access, row.why, NULL,
			row.kind == ROW_SCRATCH ? ROW_SOCKETS : 0 });
	free(place);
}

static void
add_moved(struct boundary *flat, const struct boundary *b, struct row row)
{
	char *link;

	if (is_gitfile(&row)) {
		add_cover(flat, &row, row.why);
		table_add(flat,
		    (struct row){
			link = next_gitfile(b), ROW_LINK, ACCESS_READ });
		free(link);
		row.why = NULL;
	} else if (table_above(b, row.path)->kind == ROW_MACHINE)
		add_cover(flat, &row, NULL);

	row.path = row.source;
	row.kind = ROW_MACHINE;
	table_add(flat, row);
}

static void
add_row(struct boundary *flat, const struct boundary *b, const char *stand_in,
    struct row row)
{
	if (row.kind == ROW_MACHINE || (row.flags & ROW_UNLISTED))
		table_add(flat,
		    (struct row){ row.path, ROW_MACHINE, row.access, row.why,
			NULL, row.flags });
	else if (row.kind == ROW_LINK)
		table_add(flat,
		    (struct row){ row.path, ROW_LINK, ACCESS_READ });
	else if (row.kind == ROW_MOVED)
		add_moved(flat, b, row);
	else if (is_in_stand_in(b, &row))
		add_made_up(flat, b, stand_in, row);
	else
		add_cover(flat, &row, row.why);
}

/* PATH keeps the real folders, as what is built records where its tools are. */
static void
move_environment(struct boundary *flat, const struct boundary *b,
    const char *stand_in)
{
	char *text;

	STRV_FOREACH(entry, &b->env) {
		const char *value = entry + strcspn(entry, "=") + 1;

		text = strchr(value, ':') == NULL ? locate(b, stand_in, value) :
						    xstrdup(value);
		strv_addf(&flat->env, "%.*s%s", (int)(value - entry), entry,
		    text);
		free(text);
	}

	/* HOME may be spelt by way of a link. */
	strv_setenv(&flat->env, "HOME", text = locate(b, stand_in, b->home));
	free(text);
}

struct boundary *
bypath_table(const struct boundary *b, const char *stand_in)
{
	struct boundary *flat = xcalloc(1, sizeof(*flat));

	*flat = (struct boundary){ b->spec, b->kind, b->home,
		locate(b, stand_in, b->folder) };
	ROWS_FOREACH(row, b)
		add_row(flat, b, stand_in, *row);
	table_sort(flat);

	move_environment(flat, b, stand_in);
	STRV_FOREACH(path, &b->seeds) {
		char *place = locate(b, stand_in, path);

		strv_add(&flat->seeds, place);
		free(place);
	}
	return flat;
}

/* What the machine shows in the home is found by a link in the stand-in. */
static void
make_row(const struct boundary *b, const char *stand_in, const char *fresh,
    const struct row *row)
{
	char *place = in_stand_in(b, fresh, row->path);
	char *parent = path_parent(place), *target = NULL;
	int result = file_mkdirs(parent);

	if (result == 0 && row->kind == ROW_TEXT)
		result = file_create(AT_FDCWD, place, row->source, 0600);
	else if (result == 0 && row_is_made_up(row))
		result = file_mkdirs(place);
	else if (result == 0)
		result = symlink(row->kind == ROW_LINK ?
			(target = locate(b, stand_in, row->source)) :
			row->path,
		    place);
	if (result == -1 && errno != EEXIST)
		fatal("cannot make %s", place);
	free(target);
	free(parent);
	free(place);
}

static void
link_gitfile(const struct boundary *b, const struct row *row)
{
	char *link = next_gitfile(b);

	if (symlink(row->source, link) == -1 && errno != EEXIST)
		fatal("cannot make %s", link);
	free(link);
}

/*
 * It is filled under a name that no sandbox can write, and then put in place.
 */
void
bypath_furnish(const struct boundary *b, const char *stand_in)
{
	char *fresh = xasprintf("%s.new", stand_in);

	if (file_remove_tree(fresh) == -1 || file_mkdirs(fresh) == -1)
		fatal("cannot make %s", fresh);
	ROWS_FOREACH(row, b)
		if (is_gitfile(row))
			link_gitfile(b, row);
		else if (is_in_stand_in(b, row) ||
		    (row->kind == ROW_MACHINE &&
			is_in_stand_in(b, table_above(b, row->path))))
			make_row(b, stand_in, fresh, row);

	if (file_remove_tree(stand_in) == -1 || rename(fresh, stand_in) == -1)
		fatal("cannot replace %s", stand_in);
	free(fresh);
}

char *
bypath_stand_in(const struct boundary *b)
{
	return home_path("worktrees/%s/homes/%d", b->spec->id, (int)b->kind);
}
