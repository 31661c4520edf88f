/* Noticing what others do to a worktree while it is awake. */

#include <sys/stat.h>
#include <sys/time.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lib/log.h"
#include "lib/terms/home.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/notify.h"
#include "toyon-sandboxd/site.h"
#include "toyon-sandboxd/walls/protected.h"
#include "toyon-sandboxd/watch.h"

/* The files of the shared .git whose change matters, relative to it. */
static void
shared_refs(const struct spec *spec, struct strv *paths)
{
	strv_addf(paths, "refs/heads/%s", spec->branch);
	strv_addf(paths, "refs/heads/%s", spec->base);
	strv_addf(paths, "worktrees/toyon-%s/HEAD", spec->id);
	strv_extend(paths,
	    ARGV("FETCH_HEAD", "packed-refs", "reftable/tables.list", "config",
		"info/exclude"));
}

bool
watch_stale(const struct spec *spec)
{
	char *stamp = home_path("worktrees/%s/synced", spec->id);
	struct strv paths = { 0 };
	struct stat synced, st;
	bool stale = stat(stamp, &synced) == -1;

	shared_refs(spec, &paths);
	STRV_FOREACH(name, &paths) {
		char *path = xasprintf("%s/%s", spec->gitdir, name);

		/*
		 * File times are coarse, so the same time may be later.  One
		 * that is the worktree's own, and has no time, is still as
		 * sync_mark_branch left it.
		 */
		if (!stale && stat(path, &st) == 0 &&
		    (st.st_mtim.tv_sec != 0 || strstr(name, spec->id) == NULL))
			stale = timespeccmp(&st.st_ctim, &synced.st_mtim, >=);
		free(path);
	}
	strv_free(&paths);
	free(stamp);
	return stale;
}

static void
report(const struct site *site)
{
	chan_send_str(engine_line.chan, MSG_REFS_MOVED, 0, site->spec.id);
}

static void watch_branch(struct site *);

static void
branch_changed(void *arg, const char *name, bool created)
{
	watch_branch(arg);
	if (created)
		report(arg);
}

/*
 * Where HEAD's lock would pass unseen, the folders of the branch are watched.
 */
static void
watch_branch(struct site *site)
{
	char *path = home_path("worktrees/%s/git/refs/heads/%s", site->spec.id,
	    site->spec.branch);

	for (const char *at = site->spec.branch; at != NULL;
	     at = strchr(at + 1, '/')) {
		*strrchr(path, '/') = '\0';
		notify_add(path, branch_changed, site);
	}
	free(path);
}

/* Git locks HEAD while it moves the branch that HEAD names. */
static void
private_changed(void *arg, const char *name, bool created)
{
	if (!created &&
	    (name == NULL || strcmp(name, "HEAD") == 0 ||
		strcmp(name, "HEAD.lock") == 0))
		report(arg);
}

/* Replacing a file from outside takes the mount off it, inside. */
static void
files_changed(void *arg, const char *name, bool created)
{
	struct site *site = arg;

	if (created ||
	    (name != NULL && strcmp(name, ".git") != 0 &&
		!protected_path(name)))
		return;

	for (int kind = SANDBOX_WORK; kind <= SANDBOX_SETUP; kind++) {
		struct sandbox *box = &site->sandboxes[kind];

		if (sandbox_exists(box) && !sandbox_stopping(box))
			log_info("%s: %s was replaced; stopping a sandbox",
			    site->spec.id, name != NULL ? name : "a file");
		sandbox_kill(box);
	}
}

static void watch_shared(struct site *);

static void
shared_changed(void *arg, const char *name, bool created)
{
	struct site *site = arg;
	struct strv paths = { 0 }, parts = { 0 };

	shared_refs(&site->spec, &paths);
	STRV_FOREACH(path, &paths)
		strv_split(&parts, path, "/");

	if (name == NULL || strv_has(&parts, name)) {
		watch_shared(site);
		report(site);
	}
	strv_free(&parts);
	strv_free(&paths);
}

/* Each folder on the way is watched: git removes and remakes empty ones. */
static void
watch_shared(struct site *site)
{
	struct strv paths = { 0 };

	shared_refs(&site->spec, &paths);
	STRV_FOREACH(name, &paths) {
		char *path = xasprintf("%s/%s", site->spec.gitdir, name);

		while (strlen(path) > strlen(site->spec.gitdir)) {
			*strrchr(path, '/') = '\0';
			notify_add(path, shared_changed, site);
		}
		free(path);
	}
	strv_free(&paths);
}

char *
watch_site(struct site *site)
{
	char *files = home_path("worktrees/%s/files", site->spec.id);
	char *git = home_path("worktrees/%s/git", site->spec.id);
	char *why = NULL;

	if (!notify_sees_all)
		watch_branch(site);
	if (notify_add(files, files_changed, site) == 0 &&
	    notify_add(git, private_changed, site) == 0)
		watch_shared(site);
	else if (errno == ENOENT)
		why = xasprintf("the worktree's folder %s has gone; "
				"toyonctl rm --force %s removes the rest",
		    files, site->spec.id);
	else if (errno == EACCES)
		why = xasprintf("you may not read %s or %s; mend that with "
				"chmod u+rwx",
		    files, git);
	else
		why = xasprintf("cannot watch %s: %s; raise %s", files,
		    strerror(errno), notify_limits);
	free(git);
	free(files);
	return why;
}

void
watch_forget(struct site *site)
{
	notify_remove(site);
}
