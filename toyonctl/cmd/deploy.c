/*
 * deploy: a Toyon on Fly.  The daemon says whether it may be, and what the app
 * is to be like.  Each step of up first sees whether it has been done.
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/log.h"
#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/confirm.h"
#include "toyonctl/flyctl.h"
#include "toyonctl/print.h"
#include "toyonctl/program.h"

/* As fly.toml has it. */
#define VOLUME "toyon_data"
#define VOLUME_GB "10"
#define AGAIN "mend what it names and run this again"

struct app {
	const char *name;
	json_t *plan; /* the daemon's */
	bool exists;
	bool deployed;
	bool has_machine;
	char *region; /* of its volume, or NULL if it has none */
};

static void
find_volume(struct app *app)
{
	json_t *all, *volume;

	flyctl_step("list the app's volumes", AGAIN);
	all = flyctl_list(ARGV("volumes", "list", "--app", app->name,
	    "--json"));
	volume = flyctl_pick(all, "name", VOLUME);
	app->has_machine = *print_field(volume, "attached_machine_id") != '\0';
	if (volume != NULL && text_is_id(print_field(volume, "region")))
		app->region = xstrdup(print_field(volume, "region"));
	else if (json_array_size(all) > 0 || app->deployed)
		fatalx("your app %s is not Toyon's, as it has no volume " VOLUME
		       "; give another name",
		    app->name);
	json_decref(all);
}

static void
look_up(struct app *app)
{
	json_t *all, *found;

	flyctl_step("list your apps", "flyctl auth login signs you in");
	all = flyctl_list(ARGV("apps", "list", "--json"));
	found = flyctl_pick(all, "Name", app->name);
	app->exists = found != NULL;
	app->deployed = json_get_flag(found, "Deployed");
	json_decref(all);
	if (app->exists)
		find_volume(app);
}

/* flyctl takes a value in three quotes as it is, a # too. */
static void
add_secret(struct buf *lines, const char *name, const char *value)
{
	if (strpbrk(value, "\"\r\n") != NULL)
		fatalx("%s holds a quote or a line break; set it with flyctl "
		       "secrets instead",
		    name);
	buf_addf(lines, "%s=\"\"\"%s\"\"\"\n", name, value);
}

/* Commits that are made there should be the user's. */
static void
add_identity(struct buf *lines, const char *name, const char *key)
{
	struct buf value = { 0 };

	program_read(ARGV("git", "config", "--global", "--includes", key),
	    &value);
	buf_trim(&value);
	if (value.len > 0 && strpbrk(value.data, "\"\r\n") == NULL)
		add_secret(lines, name, value.data);
	buf_free(&value);
}

static struct buf
gather_secrets(const struct args *args)
{
	struct strv names = { 0 };
	struct buf lines = { 0 };

	if (args->opt[OPT_SECRETS] != NULL)
		strv_split(&names, args->opt[OPT_SECRETS], ",");
	add_identity(&lines, "TOYON_GIT_NAME", "user.name");
	add_identity(&lines, "TOYON_GIT_EMAIL", "user.email");
	STRV_FOREACH(name, &names) {
		const char *value = getenv(name);

		/* Not repeated, as it may be a value given by mistake. */
		if (!text_is_id(name) || strchr(name, '-') != NULL)
			args_refuse(args,
			    "--secrets takes the names of variables, and not "
			    "their values");
		if (value == NULL || *value == '\0')
			fatalx("%s is not set here; export it first", name);
		add_secret(&lines, name, value);
	}
	strv_free(&names);
	return lines;
}

static void
make_app(struct app *app)
{
	if (app->exists)
		return;
	flyctl_step("make the app",
	    "if someone else has the name, give another; FLY_ORG picks the "
	    "organization");
	flyctl_run(ARGV("apps", "create", app->name));
}

static void
make_volume(struct app *app)
{
	if (app->region != NULL)
		return;
	flyctl_step("make the volume", AGAIN "; FLY_REGION picks the region");
	flyctl_run(ARGV("volumes", "create", VOLUME, "--app", app->name,
	    "--size", VOLUME_GB, "--yes"));
	find_volume(app);
	if (app->region == NULL)
		fatalx("Fly does not list the new volume yet; run this again");
}

/* For these ports flyctl would offer an address that is paid for. */
static void
make_addresses(const struct app *app)
{
	json_t *all;

	flyctl_step("give the app its addresses", AGAIN);
	all = flyctl_list(ARGV("ips", "list", "--app", app->name, "--json"));
	if (flyctl_pick(all, "Type", "shared_v4") == NULL &&
	    flyctl_pick(all, "Type", "v4") == NULL)
		flyctl_run(ARGV("ips", "allocate-v4", "--shared", "--app",
		    app->name));
	if (flyctl_pick(all, "Type", "v6") == NULL)
		flyctl_run(ARGV("ips", "allocate-v6", "--app", app->name));
	json_decref(all);
}

static void
store_secrets(const struct app *app, const struct buf *lines)
{
	if (lines->len == 0)
		return;
	flyctl_step("store the secrets", AGAIN);
	flyctl_feed(ARGV("secrets", "import", "--stage", "--app", app->name),
	    lines);
}

static void
release(const struct app *app, const char *image)
{
	char *file = home_path("state/fly-%s.toml", app->name);
	char *text = xasprintf("primary_region = \"%s\"\n%s", app->region,
	    print_field(app->plan, "config"));
	struct strv args = { 0 };

	if (file_replace(file, text, strlen(text), 0600) == -1)
		fatal("cannot write %s", file);
	strv_extend(&args,
	    ARGV("deploy", image, "--app", app->name, "--config", file,
		"--remote-only", "--ha=false", "--yes"));

	/* Only at first, so that what flyctl scale has set stays. */
	if (!app->has_machine)
		strv_extend(&args,
		    ARGV("--vm-cpus", "2", "--vm-memory", "2048"));
	flyctl_step("build and start the image", AGAIN);
	flyctl_run(strv_list(&args));

	unlink(file);
	strv_free(&args);
	free(text);
	free(file);
}

static void
try_walls(const struct app *app)
{
	flyctl_step("prove the walls on the machine, which is now running",
	    AGAIN ", or end the charges with toyonctl deploy fly destroy");
	flyctl_run(ARGV("ssh", "console", "--app", app->name, "--quiet",
	    "--command", "toyon-entry toyonctl doctor"));
}

/* The token is made on the machine, and only a browser is ever given it. */
static void
sign_in(const struct args *args, const struct app *app)
{
	const char *url = print_field(app->plan, "url"), *link;
	json_t *answer;
	char *text;

	flyctl_step("get a link that signs you in",
	    "see flyctl logs, then run toyonctl deploy fly url");
	text = flyctl_read(ARGV("ssh", "console", "--app", app->name, "--quiet",
	    "--command", "toyon-entry toyonctl pair --json"));
	answer = json_loads(text + strcspn(text, "{"), JSON_DISABLE_EOF_CHECK,
	    NULL);
	link = print_field(answer, "url");
	if (!text_starts(link, url) || strspn(link + strlen(url), "/#") == 0)
		fatalx("the machine gave no link to %s; see flyctl logs --app "
		       "%s",
		    url, app->name);

	if (args->json)
		print_json(json_pack("{ss ss ss}", "name", app->name, "url",
		    url, "link", link));
	else {
		fprintf(stderr,
		    "Toyon is at %s.  This link signs one browser in, if it is "
		    "opened soon:\n",
		    url);
		print_line("%s", link);
	}
	json_decref(answer);
	free(text);
}

static void
up(const struct args *args, struct app *app)
{
	char *image = xasprintf("%s/share/toyon/image", home_prefix());
	struct buf secrets = gather_secrets(args);

	if (access(image, R_OK) == -1)
		fatal("install Toyon again: cannot read %s", image);
	look_up(app);
	make_app(app);
	make_volume(app);
	make_addresses(app);
	store_secrets(app, &secrets);
	release(app, image);
	try_walls(app);
	sign_in(args, app);
	buf_free(&secrets);
	free(image);
}

static void
url(const struct args *args, struct app *app)
{
	look_up(app);
	if (!app->deployed)
		fatalx("%s is not deployed; toyonctl deploy fly up %s does "
		       "that",
		    app->name, app->name);
	sign_in(args, app);
}

static void
destroy(const struct args *args, struct app *app)
{
	look_up(app);
	if (!app->exists)
		fatalx("you have no app %s; flyctl apps list shows them",
		    app->name);

	fprintf(stderr,
	    "This deletes %s with its volume: every project, chat and login "
	    "there,\nand all work that has not been pushed.\n",
	    app->name);
	confirm(args, "Destroy it?");
	flyctl_step("destroy the app", AGAIN);
	flyctl_run(ARGV("apps", "destroy", app->name, "--yes"));
	if (args->json)
		print_json(json_pack("{ss}", "destroyed", app->name));
}

static const struct {
	const char *name;
	void (*run)(const struct args *, struct app *);
} verbs[] = {
	{ "up", up },
	{ "url", url },
	{ "destroy", destroy },
};

static int
run_deploy(const struct args *args)
{
	struct request request = { "POST", "deploy" };
	struct app app = { .name = args_operand(args, 2) };
	size_t verb = 0;

	if (strcmp(args_operand(args, 0), "fly") != 0)
		args_refuse(args,
		    "the only host is fly; for others, see man toyon-remote");
	while (strcmp(verbs[verb].name, args_operand(args, 1)) != 0)
		if (++verb == nitems(verbs))
			args_refuse(args, "unexpected \"%s\"",
			    args_operand(args, 1));
	if (args->opt[OPT_SECRETS] != NULL && verbs[verb].run != up)
		args_refuse(args, "--secrets goes with up");

	api_set(&request, "name", app.name);
	app.plan = api_json(request);
	verbs[verb].run(args, &app);
	json_decref(app.plan);
	free(app.region);
	return 0;
}

const struct cmd cmd_deploy = {
	.name = "deploy",
	.operands = "fly up|url|destroy NAME",
	.summary = "Run a Toyon on Fly, at https://NAME.fly.dev",
	.details = "up makes it or upgrades it, and can be run again after a "
		   "failure.  url prints\na link that signs a browser in.  It "
		   "needs flyctl, and Fly charges for it.",
	.options = WITH(SECRETS) | WITH(YES) | WITH(JSON),
	.min = 3,
	.max = 3,
	.run = run_deploy,
};
