/* The rows of a boundary. */

#include <stdlib.h>
#include <string.h>

#include "lib/path.h"
#include "lib/terms/home.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/walls/look.h"
#include "toyon-sandboxd/walls/table.h"

static struct row *
exact(const struct boundary *b, const char *path)
{
	ROWS_FOREACH(row, b)
		if (strcmp(row->path, path) == 0)
			return row;
	return NULL;
}

void
table_set(struct boundary *b, struct row row)
{
	struct row *place = exact(b, row.path);

	if (place == NULL) {
		b->rows = xreallocarray(b->rows, b->count + 1, sizeof(row));
		place = &b->rows[b->count++];
	}
	row.path = xstrdup(row.path);
	row.source = xstrdup(row.source != NULL ? row.source : "");
	*place = row;
}

void
table_add(struct boundary *b, struct row row)
{
	if (exact(b, row.path) == NULL)
		table_set(b, row);
}

void
table_add_own(struct boundary *b, char *path, enum access access,
    const char *why)
{
	table_add(b, (struct row){ path, ROW_MACHINE, access, why });
	free(path);
}

struct row *
table_above(const struct boundary *b, const char *path)
{
	size_t limit = strlen(path), longest = 0;
	struct row *found = b->rows; /* the first row is / */

	ROWS_FOREACH(row, b) {
		size_t len = strlen(row->path);

		if (len > longest && len < limit && path[len] == '/' &&
		    path_within(path, row->path)) {
			found = row;
			longest = len;
		}
	}
	return found;
}

struct row *
table_find(const struct boundary *b, const char *path)
{
	struct row *row = exact(b, path);

	return row != NULL ? row : table_above(b, path);
}

bool
row_is_made_up(const struct row *row)
{
	return row->kind == ROW_FOLDER || row->kind == ROW_SCRATCH ||
	    row->kind == ROW_COVER;
}

static int
by_path(const void *a, const void *b)
{
	return strcmp(((const struct row *)a)->path,
	    ((const struct row *)b)->path);
}

void
table_sort(struct boundary *b)
{
	if (b->rows != NULL)
		qsort(b->rows, b->count, sizeof(*b->rows), by_path);
}

static bool
has_effect(const struct row *row, const struct row *above)
{
	if (above->kind == ROW_LINK || above->kind == ROW_TEXT)
		return false;
	if (row->access == ACCESS_PROTECTED)
		return true;
	if (above->kind != ROW_MACHINE)
		return row->kind != ROW_COVER;
	return row->kind != ROW_LINK && look_type(row->path) != 0;
}

/* A rule for such a folder does not ask for the root-only files in it. */
static bool
is_public(const struct row *row)
{
	struct stat st;

	return row->kind == ROW_MACHINE && row->access == ACCESS_READ &&
	    !(row->flags & ROW_SOCKETS) && lstat(row->path, &st) == 0 &&
	    (st.st_mode & S_IROTH);
}

/*
 * A folder that is no mount point can be renamed, and would take what is hidden
 * or protected in it to a path that the next sandbox knows nothing about.  So
 * each writable folder on the way to a row becomes one.
 */
static void
pin_way(struct boundary *b, const char *path, struct row above)
{
	for (const char *end = path + strlen(above.path);
	     (end = strchr(end + 1, '/')) != NULL;) {
		char *step = xstrndup(path, (size_t)(end - path));
		struct row pin = above;

		pin.path = step;
		pin.why = NULL;
		if (above.kind == ROW_MOVED)
			pin = (struct row){ step, ROW_FOLDER, ACCESS_HIDDEN };
		table_add(b, pin);
		free(step);

		/* The rest of the way lies in a folder of our own making. */
		if (above.kind == ROW_MOVED)
			return;
	}
}

void
table_settle(struct boundary *b)
{
	struct row *wanted = b->rows;
	size_t count = b->count;

	table_sort(b);
	b->rows = NULL;
	b->count = 0;
	table_add(b, wanted[0]);

	for (size_t i = 1; i < count; i++) {
		const struct row *above = table_above(b, wanted[i].path);

		if (!has_effect(&wanted[i], above))
			continue;
		if ((above->flags & ROW_SYSTEM) && is_public(&wanted[i]))
			wanted[i].flags |= ROW_SYSTEM;
		if (above->access == ACCESS_WRITE)
			pin_way(b, wanted[i].path, *above);
		table_set(b, wanted[i]);
	}
	free(wanted);
}

bool
table_is_exposed(const struct spec *spec, const char *path)
{
	STRV_FOREACH(folder, &spec->write)
		if (path_within(path, folder))
			return true;
	return path_within(path, home_dir());
}

void
table_repeat_links(struct boundary *b, const struct strv *links)
{
	STRV_FOREACH(link, links) {
		char *target = look_resolve(link, NULL);

		if (target != NULL)
			table_add(b,
			    (struct row){
				link, ROW_LINK, ACCESS_READ, NULL, target });
		free(target);
	}
}

bool
table_show(struct boundary *b, struct row row,
    bool (*fit)(const struct boundary *, const char *))
{
	struct strv links = { 0 };
	char *real = look_resolve(row.path, &links);
	bool shown = real != NULL && fit(b, real);

	STRV_FOREACH(link, &links)
		shown = shown && !table_is_exposed(b->spec, link);
	if (shown) {
		row.path = real;
		row.kind = ROW_MACHINE;
		if (row.flags != 0 || table_find(b, real)->kind != ROW_MACHINE)
			table_add(b, row);
		table_repeat_links(b, &links);
	}
	strv_free(&links);
	free(real);
	return shown;
}
