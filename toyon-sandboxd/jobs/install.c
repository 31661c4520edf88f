/*
 * Installing an agent's adapter.  npm fills agents/A.new from inside a sandbox,
 * and only a whole install is renamed to agents/A.
 */

#include <sys/file.h>

#include <net/if.h>

#include <errno.h>
#include <fcntl.h>
#include <ifaddrs.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/json.h"
#include "lib/system/platform.h"
#include "lib/system/process.h"
#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/jobs/command.h"
#include "toyon-sandboxd/jobs/job.h"
#include "toyon-sandboxd/tools/mirrors.h"

#define PROGRESS_EVERY_S 5
#define COMPLAINTS_MAX 6
#define LOCKFILE_MAX (16 * MB)

static const char *const npm_install[] = { "npm", "install", "--ignore-scripts",
	"--save-exact",

	/* Whatever the machine's settings say. */
	"--prefix=.", "--global=false", "--include=optional",
	"--package-lock=true", "--lockfile-version=3", "--engine-strict=false",
	"--cache=/tmp/npm",

	/* Ask the registry for packages and for nothing else. */
	"--no-audit", "--no-fund", "--no-update-notifier",

	/* Left alone, npm takes over a minute to see that it is offline. */
	"--fetch-retries=1", "--fetch-retry-mintimeout=1000",
	"--fetch-retry-maxtimeout=1000", "--fetch-timeout=60000",

	"--loglevel=http", "--color=false", "--", NULL };

static struct {
	const char *agent;
	char *packages; /* with spaces between */
	char *folder, *fresh, *old;
	char *errand; /* the sandbox's own files */
	bool unasked;

	unsigned fetched;
	time_t last_progress;
	struct strv complaints;
} install;

static _Noreturn void give_up(const char *, ...) PRINTF_LIKE(1, 2);

static void
remove_leftovers(void)
{
	file_remove_tree(install.fresh);
	file_remove_tree(install.old);
	file_remove_tree(install.errand);
}

static void
sweep(void)
{
	job_stop_sandboxes();
	remove_leftovers();
}

/*
 * A daemon that is stopping ends the sandbox too, which fails the job.  What
 * an install that was killed has left is swept by the next.
 */
static void
start_clean(void)
{
	signal(SIGTERM, SIG_IGN);
	atexit(remove_leftovers);
	sweep();
}

static void
give_up(const char *format, ...)
{
	char *why;

	XFORMAT(&why, format);
	sweep();
	job_fail("cannot install %s: %s", install.agent, why);
}

static void
take_lock(void)
{
	char *path = home_path("agents/%s.lock", install.agent);
	char *agents = home_path("agents");
	int fd = -1;

	if (file_mkdirs(agents) == -1 ||
	    (fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600)) == -1 ||
	    flock(fd, LOCK_EX) == -1)
		job_fail("cannot lock %s: %s", path, strerror(errno));
}

static bool
is_installed(void)
{
	char *path = xasprintf("%s/.installed", install.folder);
	struct buf text = { 0 };

	return file_read(path, &text, 64 * KB) == 0 &&
	    strcmp(buf_str(&text), install.packages) == 0;
}

static void
write_fresh(const char *name, const char *text)
{
	char *path = xasprintf("%s/%s", install.fresh, name);

	if (file_mkdirs(install.fresh) == -1 ||
	    file_replace(path, text, strlen(text), 0644) == -1)
		give_up("%s: %s", path, strerror(errno));
	free(path);
}

/* The first few lines of npm's error say what happened; a stack follows. */
/* After the line that names the URL, npm goes on for five more. */
static bool
is_about_404(const char *text)
{
	return text_starts(text, "404") && !text_starts(text, "404 Not Found");
}

static void
keep_complaint(const char *text)
{
	text += strspn(text, " ");
	if (install.complaints.n < COMPLAINTS_MAX && text[0] != '\0' &&
	    !text_starts(text, "at ") && !text_starts(text, "errno ") &&
	    !text_starts(text, "syscall ") && !is_about_404(text) &&
	    strstr(text, "/_logs/") == NULL)
		strv_add(&install.complaints, text);
}

static void
follow_npm(const char *line)
{
	if (text_starts(line, "npm error"))
		keep_complaint(line + strlen("npm error"));
	else if (text_starts(line, "npm ERR!"))
		keep_complaint(line + strlen("npm ERR!"));
	if (!text_starts(line, "npm http fetch GET 200"))
		return;

	install.fetched++;
	if (time(NULL) - install.last_progress >= PROGRESS_EVERY_S) {
		install.last_progress = time(NULL);
		job_progress("Still installing %s: %u downloads so far",
		    install.agent, install.fetched);
	}
}

static void
run_npm(const struct strv *packages)
{
	struct command npm = { .inside = true, .sandbox = SANDBOX_INSTALL };
	struct strv argv = { 0 };
	int code;

	if (install.unasked)
		strv_extend(&argv, ARGV("nice", "-n", "19"));
	strv_extend(&argv, npm_install);
	strv_extend(&argv, strv_list(packages));
	npm.argv = strv_list(&argv);
	npm.on_line = follow_npm;
	install.last_progress = time(NULL);
	code = command_run(&npm);

	if (code == EXIT_NOT_FOUND || code == EXIT_CANNOT_RUN)
		give_up("it comes from npm, which is not on the PATH. Install "
			"npm (on Debian or Ubuntu: sudo apt install npm), then "
			"run toyonctl restart");
	if (code != 0)
		give_up("npm said:\n%s\nCheck the network and npm's registry, "
			"then run toyonctl agents install %s",
		    install.complaints.n > 0 ?
			strv_join(&install.complaints, "\n") :
			buf_str(&npm.err),
		    install.agent);
}

static bool
has_package(const char *under, const char *name)
{
	char *path = xasprintf("%s/%s/node_modules/%s/package.json",
	    install.fresh, under, name);
	bool found = access(path, F_OK) == 0;

	free(path);
	return found;
}

/* Of a package's builds for this platform, one for each libc, any will do. */
static void
check_builds(const char *where, json_t *optional)
{
	const char *name, *missing = NULL;
	json_t *version;

	json_object_foreach(optional, name, version) {
		if (strstr(name, PLATFORM) == NULL)
			continue;
		if (has_package(".", name) || has_package(where, name))
			return;
		if (missing == NULL)
			missing = name;
	}
	if (missing != NULL)
		give_up("npm could not fetch %s. Check the network and npm's "
			"registry, then run toyonctl agents install %s",
		    missing, install.agent);
}

/* Native programs are optional dependencies, so npm succeeds without them. */
static void
check_platform_packages(void)
{
	char *path = xasprintf("%s/package-lock.json", install.fresh);
	json_t *lock = NULL, *package;
	struct buf text = { 0 };
	const char *where;

	if (file_read(path, &text, LOCKFILE_MAX) == -1 ||
	    (lock = json_loads(buf_str(&text), 0, NULL)) == NULL)
		give_up("npm left no list of what it installed");

	json_object_foreach(json_object_get(lock, "packages"), where, package)
		check_builds(where,
		    json_object_get(package, "optionalDependencies"));
}

static void
move_into_place(void)
{
	if ((rename(install.folder, install.old) == -1 && errno != ENOENT) ||
	    rename(install.fresh, install.folder) == -1)
		give_up("%s: %s", install.folder, strerror(errno));
}

void
job_install(const struct spec *spec, const struct strv *packages)
{
	if (!text_is_id(spec->agent))
		job_fail("no agent was named to install");
	install.agent = spec->agent;
	install.packages = strv_join(packages, " ");
	install.folder = home_path("agents/%s", spec->agent);
	install.fresh = home_path("agents/%s.new", spec->agent);
	install.old = home_path("agents/%s.old", spec->agent);
	install.errand = home_path("worktrees/%s", spec->id);

	take_lock();
	if (is_installed())
		return;
	start_clean();

	job_progress("Installing %s from npm: %s", install.agent,
	    install.packages);
	write_fresh("package.json", "{ \"private\": true }\n");
	run_npm(packages);
	job_stop_sandboxes();

	check_platform_packages();
	write_fresh(".installed", install.packages);
	move_into_place();
	sweep();
	job_progress("Installed %s", install.agent);
}

/* A registry that the machine names may be on the machine itself. */
static bool
is_cut_off(void)
{
	struct strv mirrors = { 0 };
	struct ifaddrs *all;

	if (getifaddrs(&all) == -1)
		return false;
	for (const struct ifaddrs *a = all; a != NULL; a = a->ifa_next)
		if ((a->ifa_flags & (IFF_UP | IFF_LOOPBACK)) == IFF_UP)
			return false;
	mirrors_hosts(&mirrors);
	return mirrors.n == 0;
}

void
job_prefetch(const struct spec *spec, const struct strv *packages)
{
	install.unasked = true;
	if (!is_cut_off())
		job_install(spec, packages);
}
