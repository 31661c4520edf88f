/* The user's remote. */

#include <string.h>

#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/config.h"
#include "toyon-sandboxd/git/land/remote.h"
#include "toyon-sandboxd/git/sides/lfs.h"
#include "toyon-sandboxd/jobs/job.h"

const char *const remote_no_prompt[] = { "GIT_ASKPASS=",
	"SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never", NULL };

static const char *
without_password(const char *url)
{
	const char *host = strstr(url, "://"), *at;

	if (host == NULL || strncmp(url, "http", 4) != 0)
		return url;
	host += strlen("://");
	at = memrchr(host, '@', strcspn(host, "/"));
	return at == NULL ? url :
			    xasprintf("%.*s%s", (int)(host - url), url, at + 1);
}

static const char *
choose_name(const struct worktree *w, const char *const *preferred)
{
	struct strv names = { 0 };

	strv_split(&names, git_ask(&w->checkout, "remote", NULL), "\n");
	for (; *preferred != NULL; preferred++)
		if (strv_has(&names, *preferred))
			return *preferred;
	if (names.n != 1)
		job_fail("%s has no remote to push %s to; add one named "
			 "origin, or set land.route to merge",
		    w->spec->root, w->spec->base);
	return names.v[0];
}

static const char *
get(const struct setting *config, const char *key)
{
	const char *value = config_get(config, key);

	return value != NULL ? value : "";
}

struct remote
remote_find(const struct worktree *w)
{
	const struct setting *config = config_read(&w->checkout);
	const char *base = w->spec->base;
	const char *upstream = get(config, xasprintf("branch.%s.remote", base));
	const char *merge = get(config, xasprintf("branch.%s.merge", base));
	struct remote remote = { .base = w->base };

	remote.name = choose_name(w,
	    ARGV(get(config, xasprintf("branch.%s.pushremote", base)),
		get(config, "remote.pushdefault"), upstream, "origin"));
	remote.url = without_password(git_ask(&w->checkout, "remote", "get-url",
	    "--push", "--", remote.name, NULL));

	/* A branch made from origin/main tracks it, but is not pushed to it. */
	if (strcmp(remote.name, upstream) == 0 && *merge != '\0' &&
	    strcmp(get(config, "push.default"), "upstream") == 0)
		remote.base = merge;
	return remote;
}

/* Returns NULL, or what git said against it. */
static const char *
talk(const struct worktree *w, const char *const *args, struct buf *out)
{
	struct command command = { .env = remote_no_prompt,
		.seconds = GIT_BULK_SECONDS };

	if (git_run(&w->checkout, &command, args) != 0)
		return buf_str(&command.err);
	if (out != NULL)
		*out = command.out;
	return NULL;
}

const char *
remote_tip(const struct worktree *w, const struct remote *r, const char *ref)
{
	const char *tip = "", *why;
	struct strv words = { 0 };
	struct buf out = { 0 };

	why = talk(w, ARGV("ls-remote", "--", r->name, ref), &out);
	strv_split(&words, buf_str(&out), "\t\n");
	for (size_t i = 0; i + 1 < words.n; i += 2)
		if (strcmp(words.v[i + 1], ref) == 0)
			tip = git_id(words.v[i]);

	if (*tip != '\0' && *git_commit(&w->shared, tip) == '\0')
		why = talk(w,
		    ARGV("fetch", "--quiet", "--no-tags", "--no-prune",
			"--no-write-fetch-head", "--no-recurse-submodules",
			"--", r->name, ref),
		    NULL);
	if (why != NULL)
		job_fail("cannot read %s, and Toyon answers no prompt; see "
			 "that git fetch works without one: %s",
		    r->name, why);
	return tip;
}

bool
remote_push(const struct worktree *w, const struct remote *r, const char *ref,
    const char *seen, const char *commit)
{
	const char *why = NULL, *now;

	job_progress("Pushing to %s", r->name);
	if (lfs_has_pointers(&w->shared, commit, seen, r->name))
		why = talk(w, ARGV("lfs", "push", r->name, commit), NULL);
	if (why == NULL)
		why = talk(w,
		    ARGV("push", "--quiet", "--no-verify", "--no-follow-tags",
			"--recurse-submodules=check",
			xasprintf("--force-with-lease=%s:%s", ref, seen), "--",
			r->name, xasprintf("%s:%s", commit, ref)),
		    NULL);
	if (why == NULL)
		return true;

	/* It may have arrived, and only the answer have been lost. */
	now = remote_tip(w, r, ref);
	if (strcmp(now, seen) == 0)
		job_fail("nothing landed, because the push to %s failed: %s",
		    r->name, why);
	return git_contains(&w->shared, now, commit);
}
