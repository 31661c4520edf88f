/* The files that differ in a range, and the jobs that list them and commits. */

#include <stdlib.h>
#include <string.h>

#include "lib/file.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/archive/shelf.h"
#include "toyon-sandboxd/git/land/commit.h"
#include "toyon-sandboxd/git/review/listing.h"
#include "toyon-sandboxd/git/sides/guarded.h"
#include "toyon-sandboxd/git/sides/sync.h"
#include "toyon-sandboxd/jobs/answer.h"
#include "toyon-sandboxd/jobs/job.h"

/* Renames with edits take time by the square of the files; exact ones don't. */
#define RENAME_LIMIT "-l400"

/*
 * Counting reads every changed file, and each page needs the same counts, so
 * the last output is kept, after a first field that names its range.  It runs
 * from the main checkout, so that the attributes that count are the user's.
 */
static struct buf
compare(const struct worktree *w, const struct range *range)
{
	const char *path = worktree_path(w, "listing");
	const char *key = xasprintf("%s..%s", range->from, range->to);
	struct buf text = { 0 }, out;

	if (file_read(path, &text, COMMAND_OUTPUT_MAX) == 0 &&
	    strcmp(buf_str(&text), key) == 0)
		return text;

	out = git_pipe(&w->checkout, NULL, "diff-tree", "-r", "-z", "--raw",
	    "--numstat", "--find-renames", RENAME_LIMIT, "--no-ext-diff",
	    "--no-textconv", "--ignore-submodules=none", range->from, range->to,
	    "--", NULL);
	buf_free(&text);
	buf_add(&text, key, strlen(key) + 1);
	buf_add(&text, buf_str(&out), out.len);
	if (out.len > 0)
		file_replace(path, text.data, text.len, 0600);
	return text;
}

/* The head is ":MODE MODE ID ID STATUS"; one path follows, or two. */
static void
take_file(struct listing *l, const char *head, const struct buf *out,
    size_t *at)
{
	const char *old_path = NULL;

	if (strrchr(head, ' ') != NULL && strrchr(head, ' ')[1] == 'R')
		old_path = git_field(out, at);
	l->files = xreallocarray(l->files, l->count + 1, sizeof(*l->files));
	l->files[l->count++] = (struct listed){
		*changes_parse(head, git_field(out, at)), old_path
	};
}

/* The line is "ADDED\tREMOVED\tPATH", with dashes for a binary file. */
static void
take_counts(struct listing *l, struct listed *file, const char *line)
{
	char *rest;

	if ((file->binary = *line == '-'))
		return;
	l->added += file->added = strtoll(line, &rest, 10);
	l->removed += file->removed = strtoll(rest, NULL, 10);
}

struct listing
listing_read(const struct worktree *w, const struct range *range)
{
	struct buf out = compare(w, range);
	size_t at = strlen(out.data) + 1, counted = 0;
	struct listing l = { 0 };
	const char *field;

	while ((field = git_field(&out, &at)) != NULL) {
		if (*field == ':') {
			take_file(&l, field, &out, &at);
			continue;
		}
		if (counted == l.count)
			job_fail("cannot understand git diff-tree's counts");
		take_counts(&l, &l.files[counted], field);
		if (l.files[counted++].old_path != NULL) {
			git_field(&out, &at);
			git_field(&out, &at);
		}
	}
	return l;
}

static bool
is_midway(const struct worktree *w)
{
	return worktree_midway(w->private_dir) && !shelf_holds(w);
}

static void
add_totals(const struct worktree *w, const struct listing *l, const char *work,
    struct strv *results)
{
	strv_add(results, work);
	strv_addf(results, "%zu", l->count);
	strv_addf(results, "%lld", l->added);
	strv_addf(results, "%lld", l->removed);
	strv_add(results, is_midway(w) ? "midway" : "");
}

void
listing_measure(const struct worktree *w, const char *work,
    struct strv *results)
{
	struct range range = range_of_work(w, work);
	struct listing l = listing_read(w, &range);

	add_totals(w, &l, work, results);
}

static const char *
status_of(const struct listed *file)
{
	if (file->old_path != NULL)
		return "renamed";
	if (file->change.from.mode == ENTRY_ABSENT)
		return "added";
	return file->change.to.mode == ENTRY_ABSENT ? "deleted" : "modified";
}

static json_t *
kind_of(const struct entry *entry)
{
	switch (entry->mode) {
	case ENTRY_ABSENT:
		return json_null();
	case ENTRY_PROGRAM:
		return json_string("program");
	case ENTRY_LINK:
		return json_string("link");
	case ENTRY_GITLINK:
		return json_string("repository");
	default:
		return json_string("file");
	}
}

static json_t *
id_of(const struct entry *entry)
{
	return json_text(entry->mode != ENTRY_ABSENT ? entry->id : NULL);
}

/* A file may configure an agent under its old name or its new. */
static void
call_out(const struct worktree *w, const struct listed *file,
    struct strv *paths)
{
	if (file->old_path != NULL)
		guarded_call_out(w, &(struct change){ file->old_path }, paths);
	guarded_call_out(w, &file->change, paths);
}

json_t *
listing_file_json(const struct worktree *w, const struct listing *l,
    size_t index)
{
	const struct listed *file = &l->files[index];
	struct strv callouts = { 0 };

	call_out(w, file, &callouts);
	return json_pack("{sI so so ss so so so so sb sI sI sb}", "index",
	    (json_int_t)index, "path", json_text(file->change.path), "oldPath",
	    json_text(file->old_path), "status", status_of(file), "kind",
	    kind_of(&file->change.to), "oldKind", kind_of(&file->change.from),
	    "blob", id_of(&file->change.to), "oldBlob",
	    id_of(&file->change.from), "binary", file->binary, "added",
	    file->added, "removed", file->removed, "callout", callouts.n > 0);
}

void
job_changes(const struct spec *spec, const struct strv *args)
{
	struct worktree *w = worktree_open(spec);
	size_t offset = strtoull(args->v[2], NULL, 10);
	size_t limit = strtoull(args->v[3], NULL, 10);
	struct strv callouts = { 0 }, conflicts = { 0 }, totals = { 0 };
	json_t *page = json_array();
	struct listing l;
	struct range range;

	worktree_confine(w, w->folder);
	range = range_choose(w, args);
	l = listing_read(w, &range);

	for (size_t i = 0; i < l.count; i++) {
		call_out(w, &l.files[i], &callouts);
		if (i >= offset && i - offset < limit)
			json_array_append_new(page,
			    listing_file_json(w, &l, i));
	}
	if (*range.work != '\0' && is_midway(w))
		commit_conflicts(w, &conflicts);
	add_totals(w, &l, range.work, &totals);
	answer_json(w->folder,
	    json_pack("{so so sI sI sI so so so}", "commit",
		json_text(*range.work != '\0' ? range.work : NULL), "range",
		json_sprintf("%s..%s", range.from, range.to), "total",
		(json_int_t)l.count, "added", l.added, "removed", l.removed,
		"callouts", json_texts(&callouts), "conflicts",
		json_texts(&conflicts), "files", page),
	    strv_list(&totals));
}

static json_t *
commits_json(const struct buf *log)
{
	json_t *commits = json_array();
	const char *id, *author, *time, *subject;
	size_t at = 0;
	bool cut;

	while ((id = git_field(log, &at)) != NULL &&
	    (author = git_field(log, &at)) != NULL &&
	    (time = git_field(log, &at)) != NULL &&
	    (subject = git_field(log, &at)) != NULL)
		json_array_append_new(commits,
		    json_pack("{so so sI so}", "commit",
			json_text(id + strspn(id, "\n")), "author",
			answer_line(author, strlen(author), &cut), "time",
			1000 * (json_int_t)strtonum(time, 0, 1LL << 40, NULL),
			"subject",
			answer_line(subject, strlen(subject), &cut)));
	return commits;
}

void
job_commits(const struct spec *spec, const struct strv *args)
{
	struct worktree *w = worktree_open(spec);
	struct buf log;

	worktree_lock(w);
	worktree_confine(w, w->folder);
	if (!shelf_holds(w))
		sync_worktree(w);

	log = git_pipe(&w->shared, NULL, "rev-list", "--ignore-missing",
	    "--no-commit-header", "--format=%H%x00%an%x00%at%x00%s%x00",
	    "--skip", args->v[0], "--max-count", args->v[1], w->branch, "--not",
	    w->base, "--", NULL);
	answer_json(w->folder, commits_json(&log), NULL);
}
