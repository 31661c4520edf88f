/* The files that differ in a range, with renames found and lines counted. */

#ifndef SANDBOXD_GIT_LISTING_H
#define SANDBOXD_GIT_LISTING_H

#include "lib/json.h"
#include "toyon-sandboxd/git/changes.h"
#include "toyon-sandboxd/git/review/range.h"

struct listed {
	struct change change;
	const char *old_path; /* NULL unless it was renamed */
	bool binary;
	long long added, removed;
};

struct listing {
	struct listed *files;
	size_t count;
	long long added, removed;
};

struct listing listing_read(const struct worktree *, const struct range *);

/*
 * Adds five results: the work's commit; files, lines added and removed; and
 * "midway" if a merge or the like has stopped, or else "".
 */
void listing_measure(const struct worktree *, const char *work,
    struct strv *results);

/* One file, as the API shows it. */
json_t *listing_file_json(const struct worktree *, const struct listing *,
    size_t index);

#endif
