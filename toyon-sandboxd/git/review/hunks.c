/* The jobs that show one changed file: a page of its hunks, or a side whole. */

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/review/listing.h"
#include "toyon-sandboxd/jobs/answer.h"
#include "toyon-sandboxd/jobs/job.h"

#define BLOB_MAX (16 * MB)

struct page {
	size_t offset, limit;
	size_t total; /* lines of hunks read so far */
	json_t *hunks;
	char *header;	     /* of the hunk being read; NULL before the first */
	json_t *lines;	     /* those of it that are on the page, or NULL */
	json_t *last;	     /* the line just read, if it is on the page */
	json_int_t old, new; /* the numbers of the next line on each side */
};

/* By its number, for a name that is not UTF-8, or else by its path. */
static size_t
find_file(const struct listing *l, const char *number, const char *path)
{
	size_t i = 0;

	if (*number != '\0')
		i = strtoull(number, NULL, 10);
	else
		while (i < l->count &&
		    strcmp(l->files[i].change.path, path) != 0)
			i++;
	if (i >= l->count)
		job_fail("%s%s is not among the changed files",
		    *number != '\0' ? "number " : "",
		    *number != '\0' ? number : path);
	return i;
}

/* An entry as a blob: nothing if it is absent, a repository's commit. */
static const char *
blob_of(const struct worktree *w, const struct entry *entry)
{
	struct buf text = { 0 }, id;

	if (entry->mode == ENTRY_GITLINK)
		buf_addf(&text, "Subproject commit %s\n", entry->id);
	else if (entry->mode != ENTRY_ABSENT)
		return entry->id;

	id = git_pipe(&w->shared, &text, "hash-object", "-w", "--stdin", NULL);
	buf_trim(&id);
	return git_id(buf_str(&id));
}

static FILE *
open_patch(const struct worktree *w, const struct change *change)
{
	struct command diff = { .output_fd = disk_scratch(w->folder) };
	FILE *patch;

	git_must(&w->shared, &diff,
	    ARGV("-c", "diff.suppressBlankEmpty=false", "diff", "--no-color",
		"--no-ext-diff", "--no-textconv", "--text", "--unified=3",
		"-O/dev/null", blob_of(w, &change->from),
		blob_of(w, &change->to), "--"));
	if (lseek(diff.output_fd, 0, SEEK_SET) == -1 ||
	    (patch = fdopen(diff.output_fd, "r")) == NULL)
		job_fail("cannot read the patch: %s", strerror(errno));
	return patch;
}

/* The header is "@@ -OLD,COUNT +NEW,COUNT @@", and perhaps a function. */
static void
start_hunk(struct page *p, const char *header, size_t len)
{
	const char *plus = strchr(header, '+');

	free(p->header);
	p->header = text_repair(header, len);
	p->lines = NULL;
	p->old = strtoll(header + strlen("@@ -"), NULL, 10);
	p->new = plus != NULL ? strtoll(plus, NULL, 10) : 0;
}

static void
show_line(struct page *p, const char *line, size_t len)
{
	bool cut;

	if (p->lines == NULL)
		json_array_append_new(p->hunks,
		    json_pack("{ss so}", "header", p->header, "lines",
			p->lines = json_array()));

	p->last = json_pack("{so so so}", "old",
	    *line != '+' ? json_integer(p->old) : json_null(), "new",
	    *line != '-' ? json_integer(p->new) : json_null(), "text",
	    answer_line(line + 1, len - 1, &cut));
	if (cut)
		json_object_set_new(p->last, "cut", json_true());
	json_array_append_new(p->lines, p->last);
}

static void
take_line(struct page *p, const char *line, size_t len)
{
	if (text_starts(line, "@@ -"))
		start_hunk(p, line, len);
	else if (*line == '\\')
		json_object_set_new(p->last, "noNewline", json_true());
	else if (p->header != NULL && len > 0) {
		p->last = NULL;
		if (p->total >= p->offset && p->total - p->offset < p->limit)
			show_line(p, line, len);
		p->total++;
		p->old += *line != '+';
		p->new += *line != '-';
	}
}

static void
fill_page(struct page *p, FILE *patch)
{
	char *line = NULL;
	size_t size = 0;
	ssize_t len;

	while ((len = getline(&line, &size, patch)) > 0)
		take_line(p, line, (size_t)len - (line[len - 1] == '\n'));
	free(line);
	fclose(patch);
}

void
job_hunks(const struct spec *spec, const struct strv *args)
{
	struct worktree *w = worktree_open(spec);
	struct page page = { strtoull(args->v[2], NULL, 10),
		strtoull(args->v[3], NULL, 10), .hunks = json_array() };
	struct range range;
	struct listing l;
	size_t index;

	worktree_confine(w, w->folder);
	range = range_choose(w, args);
	l = listing_read(w, &range);
	index = find_file(&l, args->v[4], args->v[5]);

	if (!l.files[index].binary)
		fill_page(&page, open_patch(w, &l.files[index].change));
	answer_json(w->folder,
	    json_pack("{so so sI so}", "range",
		json_sprintf("%s..%s", range.from, range.to), "file",
		listing_file_json(w, &l, index), "total",
		(json_int_t)page.total, "hunks", page.hunks),
	    NULL);
}

void
job_blob(const struct spec *spec, const struct strv *args)
{
	struct worktree *w = worktree_open(spec);
	struct command show = { 0 };
	const char *size;

	worktree_confine(w, w->folder);
	size = git_try(&w->shared, "cat-file", "-s",
	    xasprintf("%s^{blob}", args->v[0]), NULL);
	if (size == NULL)
		job_fail("there is no blob %s", args->v[0]);
	if (strtoull(size, NULL, 10) > BLOB_MAX)
		job_fail("it is over %zu MB, which is too large to show",
		    BLOB_MAX / MB);

	show.output_fd = disk_scratch(w->folder);
	git_must(&w->shared, &show, ARGV("cat-file", "blob", args->v[0]));
	job_done(NULL, show.output_fd);
}
