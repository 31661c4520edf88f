/* uninstall: removing Toyon, and none of the work that was done with it. */

#include <errno.h>
#include <fts.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/log.h"
#include "lib/path.h"
#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyonctl/api.h"
#include "toyonctl/autostart.h"
#include "toyonctl/cmd.h"
#include "toyonctl/confirm.h"
#include "toyonctl/daemon.h"
#include "toyonctl/manager.h"
#include "toyonctl/print.h"
#include "toyonctl/tailscale.h"

/* By name, as TOYON_HOME may be a folder that holds other things too. */
static const char *const own[] = { "worktrees", "caches", "agents", "logins",
	"logs", "chats", "agents.json", "token", "control", "daemon.log",
	"daemon.log.old", "daemon.lock", "locking", "state" };

struct removal {
	FILE *to;
	bool has_home;
	json_t *worktrees, *remote;
	struct strv programs; /* what make install wrote, if we can remove it */
	const char *advice;   /* on those that we cannot, or NULL */

	json_t *branches, *folders; /* that hold what was kept */
};

static void
say(const struct removal *r, const char *what, const char *name)
{
	char *visible = text_visible(name, strlen(name), false);

	fprintf(r->to, "  %s%s\n", what, visible);
	free(visible);
}

static void
find_programs(struct removal *r)
{
	char *folder = xasprintf("%s/share/toyon", home_prefix());
	char *list = xasprintf("%s/installed", folder);
	char *self = home_program("toyonctl");
	bool listed_here = false;

	file_read_split(list, "\n", &r->programs, MB);
	STRV_FOREACH(path, &r->programs) {
		char *real = realpath(path, NULL);

		listed_here |= real != NULL && strcmp(real, self) == 0;
		free(real);
	}

	/* A list that was moved with its install names another's files. */
	if (!listed_here)
		r->advice = strcmp(home_prefix(), "/usr") == 0 ?
		    "sudo apt remove toyon removes the programs." :
		    "The programs stay, as make install did not put them here.";
	else if (access(folder, W_OK) == -1)
		r->advice = "sudo toyonctl uninstall removes the programs.";

	if (r->advice != NULL)
		strv_free(&r->programs);
	else
		strv_add(&r->programs, list);
	free(self);
	free(list);
	free(folder);
}

static void
ask_daemon(struct removal *r)
{
	struct request request = { "GET", "worktrees" };
	char *state = home_path("state");

	r->has_home = access(state, F_OK) == 0;
	free(state);
	if (!r->has_home)
		return;
	api_set_flag(&request, "all", true);
	r->worktrees = api_json(request);
	r->remote = api_json((struct request){ "GET", "remote" });
}

static void
show_plan(const struct removal *r)
{
	char *service = manager_file();
	json_t *w;
	size_t i;

	fputs("This removes:\n", r->to);
	if (manager_find() == MANAGER_USER)
		say(r, "the service, ", service);
	if (json_get_string(r->remote, "tailscale") != NULL)
		say(r, "what Tailscale forwards to ",
		    print_field(r->remote, "tailscale"));
	json_array_foreach(r->worktrees, i, w) {
		char *what = xasprintf("%s (%s), after its teardown",
		    print_field(w, "id"), print_field(w, "branch"));

		say(r, "the worktree ", what);
		free(what);
	}
	if (r->has_home)
		say(r, "all chats, logins, rules, adapters and caches, in ",
		    home_dir());
	STRV_FOREACH(path, &r->programs)
		say(r, "", path);
	fputs("Your projects and their branches stay.  Work that is on no "
	      "branch yet is\nput on one, and files that git ignores are "
	      "kept.\n",
	    r->to);
	free(service);
}

static void
release(struct removal *r, const json_t *w)
{
	const char *id = print_field(w, "id");
	struct request request = { "POST", "worktrees", id, "release" };
	json_t *kept, *branch;
	size_t i;

	api_set_flag(&request, "cancel", true);
	kept = api_json(request);
	json_array_foreach(json_object_get(kept, "branches"), i, branch) {
		char *where = xasprintf("%s, in %s", json_string_value(branch),
		    print_field(kept, "project"));

		say(r, "kept the branch ", where);
		json_array_append(r->branches, branch);
		free(where);
	}
	if (*print_field(kept, "folder") != '\0') {
		say(r, "kept files in ", print_field(kept, "folder"));
		json_array_append(r->folders, json_object_get(kept, "folder"));
	}
	json_decref(kept);
}

/* Or the tailnet would reach whatever takes the port next. */
static void
leave_tailscale(const struct removal *r)
{
	const char *served = json_get_string(r->remote, "tailscale");

	if (served != NULL && !tailscale_unserve(served))
		fatalx("nothing was removed, as Tailscale still forwards to "
		       "Toyon; mend that, and run this again");
}

static void
keep_folder(struct removal *r, const char *transcript)
{
	int len = (int)strcspn(transcript, ".");
	char *from = home_path("worktrees/%.*s", len, transcript);
	char *kept = home_path("kept");
	char *to = xasprintf("%s/%.*s", kept, len, transcript);

	if (len > 0 && access(from, F_OK) == 0) {
		if (file_mkdirs(kept) == -1 || rename(from, to) == -1)
			fatal("cannot move %s to %s", from, to);
		say(r, "kept files in ", to);
		json_array_append_new(r->folders, json_text(to));
	}
	free(to);
	free(kept);
	free(from);
}

/* A chat goes with its worktree, so one that is left has lost its record. */
static void
keep_unrecorded(struct removal *r)
{
	char *chats = home_path("chats");
	FTS *walk = fts_open((char *const *)ARGV(chats),
	    FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
	FTSENT *entry;

	if (walk == NULL)
		fatal("cannot read %s", chats);
	while ((entry = fts_read(walk)) != NULL)
		if (entry->fts_level == 2 &&
		    text_ends(entry->fts_name, ".jsonl"))
			keep_folder(r, entry->fts_name);
	fts_close(walk);
	free(chats);
}

static void
remove_home(struct removal *r)
{
	char *path = home_path("state/worktrees");

	/* A record that is left is of a worktree whose work was not seen to. */
	if (rmdir(path) == -1 && errno != ENOENT)
		fatalx("%s stays, as %s still has records; see toyonctl "
		       "doctor, then run this again",
		    home_dir(), path);
	keep_unrecorded(r);
	for (size_t i = 0; i < nitems(own); i++) {
		free(path);
		path = home_path("%s", own[i]);
		if (file_remove_tree(path) == -1)
			fatal("cannot remove %s", path);
	}
	free(path);
	rmdir(home_dir());
}

static void
remove_programs(const struct strv *programs)
{
	STRV_FOREACH(path, programs) {
		char *folder = path_parent(path);

		if (unlink(path) == -1 && errno != ENOENT)
			fatal("cannot remove %s", path);
		if (text_ends(folder, "/toyon") ||
		    text_ends(folder, "/toyon/image"))
			rmdir(folder);
		free(folder);
	}
}

static int
run_uninstall(const struct args *args)
{
	struct removal r = { .to = args->json ? stderr : stdout,
		.branches = json_array(),
		.folders = json_array() };
	json_t *w;
	size_t i;

	if (manager_find() == MANAGER_SYSTEM)
		fatalx("Toyon is a system service here; first run sudo "
		       "systemctl disable --now toyond@$USER");
	find_programs(&r);
	ask_daemon(&r);
	show_plan(&r);
	confirm(args, "Remove Toyon?");

	leave_tailscale(&r);
	json_array_foreach(r.worktrees, i, w)
		release(&r, w);
	autostart_remove();
	daemon_stop();
	if (r.has_home)
		remove_home(&r);
	remove_programs(&r.programs);

	fprintf(r.to, "Done.%s%s\n", r.advice != NULL ? "  " : "",
	    r.advice != NULL ? r.advice : "");
	if (args->json)
		print_json(json_pack("{sO sO}", "branches", r.branches,
		    "folders", r.folders));
	json_decref(r.branches);
	json_decref(r.folders);
	json_decref(r.worktrees);
	json_decref(r.remote);
	strv_free(&r.programs);
	return 0;
}

const struct cmd cmd_uninstall = {
	.name = "uninstall",
	.summary = "Remove Toyon, and keep your projects and branches",
	.details = "It lists what it will remove, and asks first.",
	.options = WITH(YES) | WITH(JSON),
	.run = run_uninstall,
};
