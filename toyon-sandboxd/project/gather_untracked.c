/* Finding what a worktree needs of the files that git does not track. */

#include <sys/stat.h>

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "lib/file.h"
#include "lib/path.h"
#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/config.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/git.h"
#include "toyon-sandboxd/jobs/job.h"
#include "toyon-sandboxd/project/gather.h"
#include "toyon-sandboxd/walls/protected.h"

#define INCLUDE_FILE ".worktreeinclude"
#define ENV_MAX (64 * KB)
#define ENV_FILES_READ 64

/* How far a folder that holds nothing tracked is searched. */
#define DEPTH_MAX 2
#define ENTRIES_MAX 500

static const char *const env_names[] = { ".env", ".env.*", ".dev.vars",
	".flaskenv", NULL };

/*
 * Never build output: a copied target/ has cargo run the main checkout's code.
 */
static const char *const dependency_names[] = { "node_modules", ".venv", "venv",
	NULL };
static const char *const outputs[] = { ".*", "target", "dist", "build", "out",
	"coverage", "tmp", "vendor", "__pycache__", NULL };

struct search {
	const char *root;
	struct strv *found;
	struct strv taken;
	size_t env_files;
};

static char *
whole(const struct search *s, const char *path)
{
	return xasprintf("%s/%s", s->root, path);
}

static const char *
objection(const struct search *s, const char *path)
{
	const char *real = realpath(whole(s, path), NULL);

	if (real == NULL || !path_within(real, s->root))
		return "it is a link that leads out of the project";
	if (path_within(home_dir(), real) || path_within(real, home_dir()))
		return "it holds Toyon's own files";
	if (protected_path(path))
		return "it configures agents, which get only what is committed";
	if (strcmp(text_visible(path, strlen(path), false), path) != 0)
		return "its name is not plain UTF-8 text";
	return NULL;
}

static bool
take(struct search *s, const char *kind, const char *path)
{
	const char *why;

	STRV_FOREACH(earlier, &s->taken)
		if (path_within(path, earlier))
			return false;
	if (s->taken.n == FINDINGS_PATHS_MAX)
		job_fail("there are more than %d files to copy; "
			 "have " INCLUDE_FILE " name their folders instead",
		    FINDINGS_PATHS_MAX);

	strv_add(&s->taken, path);
	if ((why = objection(s, path)) != NULL)
		findings_add(s->found, FOUND_LEFT, path, why);
	else
		findings_add(s->found, kind, path, "");
	return why == NULL;
}

static void
read_env(struct search *s, const char *path)
{
	struct buf text = { 0 };

	if (s->env_files < ENV_FILES_READ &&
	    file_read(whole(s, path), &text, ENV_MAX) == 0 &&
	    objection(s, path) == NULL) {
		findings_add(s->found, FOUND_ENV, path, buf_str(&text));
		s->env_files++;
	}
}

static bool
is_dependencies(const struct search *s, const char *path)
{
	return config_matches(path_name(path), dependency_names) &&
	    (strcmp(path_name(path), "node_modules") == 0 ||
		disk_has(whole(s, path), "pyvenv.cfg"));
}

static void consider(struct search *, const char *name, int depth);

static void
look_in(struct search *s, const char *path, int depth)
{
	struct dirent *entry;
	size_t count = 0;
	struct strv names = { 0 };
	DIR *dir;

	if (disk_has(whole(s, path), ".git") ||
	    (dir = opendir(whole(s, path))) == NULL)
		return;
	while ((entry = readdir(dir)) != NULL && ++count <= ENTRIES_MAX)
		if (entry->d_type == DT_DIR || entry->d_name[0] == '.')
			strv_addf(&names, "%s/%s%s", path, entry->d_name,
			    entry->d_type == DT_DIR ? "/" : "");
	closedir(dir);

	/* So many are data, and some of them would be a matter of chance. */
	if (count > ENTRIES_MAX)
		return;
	strv_sort(&names);
	STRV_FOREACH(name, &names)
		consider(s, name, depth);
}

/* As git writes them, a folder's name ends in a slash. */
static void
consider(struct search *s, const char *name, int depth)
{
	bool folder = text_ends(name, "/");
	const char *path = xstrndup(name, strlen(name) - folder);

	if (!folder) {
		if (config_matches(path_name(path), env_names) &&
		    take(s, FOUND_COPY, path))
			read_env(s, path);
	} else if (is_dependencies(s, path))
		take(s, FOUND_DEPENDENCIES, path);
	else if (depth < DEPTH_MAX && !config_matches(path_name(path), outputs))
		look_in(s, path, depth + 1);
}

/* Git would take the whole of such a file for one pattern. */
static bool
has_bare_returns(const char *text)
{
	for (; (text = strchr(text, '\r')) != NULL; text++)
		if (strchr("\r\n", text[1]) == NULL)
			return true;
	return false;
}

/* With node_modules among the patterns, git does not walk through it. */
static void
add_included(struct search *s, const struct git *git)
{
	struct buf out = git_pipe(git, NULL, "ls-files", "-z", "--others",
	    "--ignored", "--directory", "--exclude=node_modules/",
	    "--exclude-from=" INCLUDE_FILE, NULL);
	const char *name, *next;
	size_t at = 0;

	if (has_bare_returns(disk_read(whole(s, INCLUDE_FILE))))
		findings_add(s->found, FOUND_LEFT,
		    "What " INCLUDE_FILE " names",
		    "its lines end in CR alone; save it with LF or CRLF");

	for (name = git_field(&out, &at); name != NULL; name = next) {
		bool folder = text_ends(name, "/");

		/* Git names a folder too when all that is in it is named. */
		next = git_field(&out, &at);
		if (!folder || next == NULL || !text_starts(next, name))
			if (!text_ends(name, "node_modules/"))
				take(s, FOUND_COPY,
				    xstrndup(name, strlen(name) - folder));
	}
}

struct query *
gather_begin_untracked(const struct spec *spec)
{
	return git_begin(&(struct git){ .folder = spec->root }, "ls-files",
	    "-z", "--others", "--directory", NULL);
}

void
gather_untracked(const struct spec *spec, struct query *listing,
    struct strv *found)
{
	const struct git git = { .folder = spec->root };
	struct search s = { spec->root, found };
	struct buf out = git_end_pipe(listing);
	const char *name;

	for (size_t at = 0; (name = git_field(&out, &at)) != NULL;)
		consider(&s, name, 0);
	if (disk_has(spec->root, INCLUDE_FILE))
		add_included(&s, &git);

	/* Some projects commit these. */
	read_env(&s, ".env");
	read_env(&s, ".env.development");
}
