/* The repository's hooks. */

#include <sys/stat.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/path.h"
#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/config.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/sides/hooks.h"
#include "toyon-sandboxd/jobs/job.h"
#include "toyon-sandboxd/walls/look.h"

#define FILES_MAX 200
#define FILE_SIZE_MAX (16 * MB)
#define DEPTH_MAX 2

static const char *const wanted[] = { "pre-commit", "prepare-commit-msg",
	"commit-msg", "pre-merge-commit", "pre-push", NULL };

/* All else in the folder may be something that those five call. */
static const char *const unwanted[] = { "*.sample", "post-*", "*applypatch*",
	"*-receive", "update", "pre-rebase", "pre-auto-gc", "push-to-checkout",
	"reference-transaction", "fsmonitor-*", "sendemail-*", "p4-*", "*\n*",
	NULL };

/* core.hooksPath, or NULL. */
static const char *
configured(const struct worktree *w)
{
	const char *path = config_get(w->config != NULL ?
		w->config :
		config_read(&w->checkout),
	    "core.hookspath");

	if (path != NULL && text_starts(path, "~/"))
		return xasprintf("%s%s", home_user(), path + 1);
	return path;
}

static bool
has_any(const char *folder)
{
	for (size_t i = 0; wanted[i] != NULL; i++)
		if (access(xasprintf("%s/%s", folder, wanted[i]), X_OK) == 0)
			return true;
	return false;
}

/* A .git that came in an archive could have links to the user's secrets. */
static bool
may_carry(const struct worktree *w, const char *path, struct stat *st)
{
	const char *real = realpath(path, NULL);

	return real != NULL && stat(real, st) == 0 && S_ISREG(st->st_mode) &&
	    (size_t)st->st_size <= FILE_SIZE_MAX &&
	    ((st->st_mode & S_IXUSR) ||
		path_within(real, xasprintf("%s/hooks", w->spec->gitdir)));
}

/* Adds each file's path, and to the stamp what would show a change in it. */
static void
list(const struct worktree *w, const char *folder, int depth,
    struct strv *paths, struct buf *stamp)
{
	struct strv entries = { 0 };
	struct stat st;

	look_list(folder, &entries);
	STRV_FOREACH(path, &entries) {
		if (config_matches(path_name(path), unwanted))
			continue;
		if (look_type(path) == S_IFDIR && depth < DEPTH_MAX)
			list(w, path, depth + 1, paths, stamp);
		else if (paths->n < FILES_MAX && may_carry(w, path, &st)) {
			strv_add(paths, path);
			buf_addf(stamp, "%lld.%ld %lld %s\n",
			    (long long)st.st_ctim.tv_sec, st.st_ctim.tv_nsec,
			    (long long)st.st_size, path);
		}
	}
}

static void
copy(const char *from, const char *to)
{
	mode_t mode = access(from, X_OK) == 0 ? 0755 : 0644;
	struct buf text = { 0 };

	disk_mkdirs(path_parent(to));
	if (file_read(from, &text, FILE_SIZE_MAX) == -1 ||
	    file_replace(to, buf_str(&text), text.len, mode) == -1)
		job_fail("cannot copy the hook %s: %s", from, strerror(errno));
	buf_free(&text);
}

static const char *
run_plain(const struct worktree *w, const char *const *argv, const char *input)
{
	struct buf text = { 0 };
	struct command command = { .argv = argv, .input = &text };

	buf_adds(&text, input);
	if (git_run_program(&w->inner, &command) != 0)
		job_fail("cannot prepare the repository's hooks: %s",
		    buf_str(&command.err));
	return buf_str(&command.out);
}

/* Not core.hooksPath: the tools that install hooks refuse where that is set. */
static void
install(const struct worktree *w, const struct strv *old, const char *ours)
{
	const char *theirs = xasprintf("%s/hooks", w->private_dir);
	struct strv remove = { 0 };

	strv_extend(&remove, ARGV("rm", "-rf", "--"));
	STRV_FOREACH(path, old)
		strv_addf(&remove, "%s/%s", theirs, path_name(path));
	if (old->n > 0)
		run_plain(w, strv_list(&remove), "");
	run_plain(w, ARGV("cp", "-Rpf", xasprintf("%s/.", ours), theirs), "");
}

void
hooks_hand_in(const struct worktree *w)
{
	const char *source = configured(w), *real;
	const char *ours = worktree_path(w, "etc/hooks");
	const char *record = worktree_path(w, "hooked");
	struct strv paths = { 0 }, old = { 0 };
	struct buf stamp = { 0 };

	if (source == NULL)
		source = xasprintf("%s/hooks", w->spec->gitdir);
	if (*source == '/' && has_any(source) &&
	    (real = realpath(source, NULL)) != NULL)
		list(w, source = real, 0, &paths, &stamp);
	if (strcmp(buf_str(&stamp), disk_read(record)) == 0)
		return;

	look_list(ours, &old);
	disk_remove(ours);
	disk_mkdirs(ours);
	STRV_FOREACH(path, &paths)
		copy(path, xasprintf("%s%s", ours, path + strlen(source)));
	install(w, &old, ours);
	disk_write(record, buf_str(&stamp));
}

const char *
hooks_folder(const struct worktree *w)
{
	const char *folder = configured(w);

	if (folder != NULL && *folder != '/')
		return folder;
	folder = worktree_path(w, "etc/hooks");
	return has_any(folder) ? folder : NULL;
}

/* The path of a hook inside, or NULL if there is none to run. */
static const char *
find(const struct worktree *w, const char *name)
{
	const char *folder = hooks_folder(w), *path;
	struct git git = w->inner;
	struct command test = { 0 };

	git.hooks = true;
	if (folder == NULL)
		folder = git_ask(&git, "rev-parse", "--git-path", "hooks",
		    NULL);
	path = xasprintf("%s%s/%s", *folder == '/' ? "" : "./", folder, name);
	test.argv = ARGV("test", "-x", path);
	return git_run_program(&git, &test) == 0 ? path : NULL;
}

static void
run(const struct worktree *w, const char *const *argv, const char *input)
{
	struct buf text = { 0 };
	struct strv env = { 0 };
	struct command hook = { .argv = argv, .input = &text };

	/* Git LFS's own hook would upload, which is done from outside. */
	strv_extend(&env, strv_list(&w->spec->env));
	strv_add(&env, "GIT_LFS_SKIP_PUSH=1");
	hook.env = strv_list(&env);
	buf_adds(&text, input);

	if (git_run_program(&w->bulk, &hook) != 0)
		job_fail("nothing landed, because the %s hook refused: "
			 "%s%.2000s",
		    path_name(argv[0]), buf_str(&hook.err), buf_str(&hook.out));
}

const char *
hooks_commit_msg(const struct worktree *w, const char *message)
{
	const char *hook = find(w, "commit-msg");
	const char *file = xasprintf("%s/COMMIT_EDITMSG", w->private_dir);

	if (hook == NULL)
		return message;
	run_plain(w, ARGV("tee", file), message);
	run(w, ARGV(hook, file), "");
	return run_plain(w, ARGV("cat", file), "");
}

void
hooks_pre_push(const struct worktree *w, const char *remote, const char *url,
    const char *input)
{
	const char *hook = find(w, "pre-push");

	if (hook != NULL)
		run(w, ARGV(hook, remote, url), input);
}
