/* The inside of a boundary, for the code that fills it and that reads it. */

#ifndef SANDBOXD_WALLS_TABLE_H
#define SANDBOXD_WALLS_TABLE_H

#include "toyon-sandboxd/walls/boundary.h"

/* What stands at a row's path. */
enum row_kind {
	ROW_MACHINE, /* what the machine has there; a link stays a link */
	ROW_MOVED,   /* what the machine has at source */
	ROW_FOLDER,  /* a read-only folder that holds only the rows under it */
	ROW_SCRATCH, /* an empty folder in memory; source is its size */
	ROW_TEXT,    /* a file that holds source */
	ROW_LINK,    /* a link to source */
	ROW_COVER    /* an empty file or folder, if anything would show there */
};

enum {
	ROW_SYSTEM = 1 << 0,  /* only what any user may read is shown */
	ROW_RULE = 1 << 1,    /* the user asked for it */
	ROW_SOCKETS = 1 << 2, /* the sockets in it may be connected to */
	ROW_SEALED = 1 << 3,  /* a cover that cannot be opened at all */
	ROW_DEVICE = 1 << 4,
	ROW_UNLISTED = 1 << 5 /* a folder that can only be passed through */
};

/* A row speaks for its path and all under it that has no row of its own. */
struct row {
	const char *path; /* clean, and with no link on the way */
	enum row_kind kind;
	enum access access;
	const char *why; /* NULL if the row is not worth a user's reading */
	const char *source;
	unsigned flags;
};

struct boundary {
	const struct spec *spec;
	enum sandbox_kind kind;
	char *home;   /* the user's, resolved */
	char *folder; /* where commands start */

	struct row *rows;
	size_t count;
	struct strv env;
	struct strv seeds; /* path, target, path, target... */
	struct strv dead;  /* protected links that lead nowhere */
};

#define ROWS_FOREACH(r, b)              \
	for (struct row *r = (b)->rows; \
	     r != NULL && r < (b)->rows + (b)->count; r++)

/*
 * These copy the path and the source, and move the rows.  Where the path has a
 * row already, table_add leaves it and table_set replaces it.
 */
void table_add(struct boundary *, struct row);
void table_set(struct boundary *, struct row);

/* table_add, for one of the machine's paths, which it frees. */
void table_add_own(struct boundary *, char *path, enum access, const char *why);

/* By their paths. */
void table_sort(struct boundary *);

/* The row that speaks for a path, and the one that would without its own. */
struct row *table_find(const struct boundary *, const char *path);
struct row *table_above(const struct boundary *, const char *path);

/* Whether the row is a folder of Toyon's making, where anything can be put. */
bool row_is_made_up(const struct row *);

/*
 * Drops the rows that have no effect, adds those that keep the rest from being
 * moved, and puts each after the one above it.
 */
void table_settle(struct boundary *);

/*
 * Adds a ROW_MACHINE for where path really leads, and rows for the links on the
 * way.  Returns false if it is absent, if a sandbox could have laid one of
 * those links, or if fit refuses the real path.
 */
bool table_show(struct boundary *, struct row,
    bool (*fit)(const struct boundary *, const char *real));

/* Repeats each of the machine's links where the sandbox would miss it. */
void table_repeat_links(struct boundary *, const struct strv *links);

/* Whether any of this worktree's sandboxes, or another's, can write there. */
bool table_is_exposed(const struct spec *, const char *path);

#endif
