/* Keeping a restored worktree's local settings from its setup. */

#include <sys/stat.h>

#include <string.h>

#include "lib/path.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/archive/local.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/sides/provided.h"
#include "toyon-sandboxd/jobs/job.h"

#define FILES_MAX 100
#define SIZE_MOST ((off_t)MB)

struct local_file {
	const char *path;
	struct buf text;
	struct local_file *next;
};

static bool
is_local(const char *path)
{
	const char *name = path_name(path);
	struct stat st;

	return (strstr(name, ".env") != NULL || strstr(name, "local") != NULL ||
		   strcmp(name, ".dev.vars") == 0) &&
	    lstat(path, &st) == 0 && S_ISREG(st.st_mode) &&
	    st.st_size <= SIZE_MOST;
}

struct local_file *
local_read(const struct spec *spec)
{
	const struct worktree *w = worktree_open(spec);
	struct local_file *first = NULL, *next;
	struct strv ignored = { 0 };
	size_t count = 0;

	if (!disk_has(w->folder, "restored"))
		return NULL;

	provided_ignored(w, &ignored);
	STRV_FOREACH(name, &ignored) {
		const char *path = xasprintf("%s/%s", w->files, name);
		struct command cat = { .argv = ARGV("cat", path) };

		if (!is_local(path) || count++ >= FILES_MAX ||
		    git_run_program(&w->inner, &cat) != 0)
			continue;
		next = first;
		first = xcalloc(1, sizeof(*first));
		*first = (struct local_file){ path, cat.out, next };
	}
	return first;
}

void
local_put_back(const struct spec *spec, const struct local_file *files)
{
	for (const struct local_file *f = files; f != NULL; f = f->next) {
		const struct git *inside = &worktree_open(spec)->inner;
		struct command cat = { .argv = ARGV("cat", f->path) };
		struct command tee = { .argv = ARGV("tee", f->path),
			.input = &f->text };

		if (git_run_program(inside, &cat) == 0 &&
		    cat.out.len == f->text.len &&
		    memcmp(buf_str(&cat.out), buf_str(&f->text), f->text.len) ==
			0)
			continue;
		if (git_run_program(inside, &tee) != 0)
			job_fail("cannot put %s back as it was: %s", f->path,
			    buf_str(&tee.err));
		job_progress("Kept your %s", path_name(f->path));
	}
}
