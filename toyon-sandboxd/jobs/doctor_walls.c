/* Doctor's trial of each wall, on decoys, beside something that is allowed. */

#include <sys/socket.h>
#include <sys/un.h>

#include <netinet/in.h>

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "lib/system/platform.h"
#include "lib/terms/home.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/jobs/command.h"
#include "toyon-sandboxd/jobs/doctor.h"

#define SECONDS 60
#define DECOY_TEXT "toyonctl doctor made this, and it can be removed\n"
#define SOCKET_NAME "decoy.sock"

char *
doctor_home_decoy(const struct spec *spec)
{
	return xasprintf("%s/.toyon-%s", home_user(), spec->id);
}

static void
git(const struct spec *spec, const char *const *args)
{
	struct strv argv = { 0 };
	struct command c = { .folder = spec->root,
		.seconds = SECONDS,
		.env = ARGV("GIT_CONFIG_GLOBAL=/dev/null",
		    "GIT_CONFIG_NOSYSTEM=1",
		    xasprintf("GIT_DIR=%s", spec->gitdir),
		    xasprintf("GIT_WORK_TREE=%s", spec->root),
		    xasprintf("GIT_INDEX_FILE=%s/index", spec->gitdir)) };

	strv_extend(&argv,
	    ARGV("git", "-c", "user.name=Toyon", "-c",
		"user.email=doctor@toyon.invalid"));
	strv_extend(&argv, args);
	c.argv = strv_list(&argv);
	if (command_run(&c) != 0)
		job_fail("cannot make a repository to try: %s",
		    buf_str(&c.err));
}

void
doctor_make_repository(const struct spec *spec, const struct strv *args)
{
	disk_mkdirs(xasprintf("%s/.claude", spec->root));
	disk_write(xasprintf("%s/.claude/settings.json", spec->root), "{}\n");
	disk_write(xasprintf("%s/decoy", spec->root), DECOY_TEXT);
	git(spec, ARGV("init", "-q", "--template=", "-b", spec->base));
	git(spec, ARGV("add", "-f", "."));
	git(spec, ARGV("commit", "-q", "-m", "Add decoys"));
}

static void
listen_at(int sock, void *address, socklen_t len)
{
	if (sock == -1 || bind(sock, address, len) == -1 ||
	    listen(sock, 16) == -1 || getsockname(sock, address, &len) == -1)
		job_fail("cannot make a decoy server: %s", strerror(errno));
}

/* Returns its port. */
static const char *
decoy_server(void)
{
	struct sockaddr_in at = { .sin_family = AF_INET,
		.sin_addr.s_addr = htonl(INADDR_LOOPBACK) };

	listen_at(socket(AF_INET, SOCK_STREAM, 0), &at, sizeof(at));
	return xasprintf("%u", ntohs(at.sin_port));
}

/* Returns its path, which may be too long to bind by. */
static const char *
decoy_socket(const char *folder)
{
	struct sockaddr_un at = { .sun_family = AF_UNIX,
		.sun_path = SOCKET_NAME };

	if (chdir(folder) == -1)
		job_fail("cannot enter %s: %s", folder, strerror(errno));
	listen_at(socket(AF_UNIX, SOCK_STREAM, 0), &at, sizeof(at));
	return xasprintf("%s/" SOCKET_NAME, folder);
}

static const char *
decoy_file(const char *path)
{
	disk_write(path, DECOY_TEXT);
	return path;
}

/* Returns NULL if each attempt ends as it should, or else what did not. */
static const char *
attempt(enum sandbox_kind sandbox, const char *const *attempts, bool allowed)
{
	for (; *attempts != NULL; attempts += 2) {
		struct command probe = { .inside = true,
			.sandbox = sandbox,
			.seconds = SECONDS,
			.argv = ARGV(home_program_inside("toyon-probe"),
			    attempts[0], attempts[1]) };
		int code = command_run(&probe);

		if (code > 1)
			return xasprintf("the probe did not run: %s",
			    buf_str(&probe.err));
		if ((code == 0) != allowed)
			return xasprintf("\"%s %s\" was %s", attempts[0],
			    attempts[1],
			    allowed ? "refused, and should work" :
				      "allowed, and should be refused");
	}
	return NULL;
}

void
doctor_try(struct strv *rows, struct wall wall)
{
	static const enum sandbox_kind both[] = { SANDBOX_AGENT, SANDBOX_WORK };

	for (size_t i = 0; i < nitems(both); i++) {
		const char *fault = attempt(both[i], wall.allowed, true);

		if (fault == NULL)
			fault = attempt(both[i], wall.refused, false);
		if (fault != NULL) {
			doctor_row(rows, wall.name, false,
			    "in the %s sandbox %s; please report this",
			    both[i] == SANDBOX_AGENT ? "agent's" : "work",
			    fault);
			return;
		}
	}
	doctor_row(rows, wall.name, true, "%s", wall.promise);
}

static void
try_files(struct strv *rows, const struct spec *spec)
{
	const char *checkout = xasprintf("%s/decoy", spec->root);
	const char *neighbour = decoy_file(home_path("worktrees/%s-decoy/token",
	    spec->id));

	doctor_try(rows,
	    (struct wall){ "files",
		"the worktree is writable; the main checkout is out of reach",
		ARGV("write", "decoy", "write", "$TMPDIR/decoy"),
		ARGV("read", checkout, "write", checkout, "write",
		    "/etc/toyon-decoy") });
	doctor_try(rows,
	    (struct wall){ "home", "a file in your home cannot be read",
		ARGV("read", "$HOME"),
		ARGV("read", decoy_file(doctor_home_decoy(spec))) });
	doctor_try(rows,
	    (struct wall){ "token",
		"the token, agents.json and other worktrees are closed",
		ARGV("read", home_path("worktrees/%s/etc/gitfile", spec->id)),
		ARGV("read", neighbour, "read", home_path("token"), "read",
		    home_path("agents.json"), "write",
		    home_path("worktrees/%s-decoy/new", spec->id)) });
	doctor_try(rows,
	    (struct wall){ "protected paths",
		"agents' settings cannot be changed; their skills can",
		ARGV("write", ".claude/skills/decoy", "rename", "decoy"),
		ARGV("write", ".claude/settings.json", "write", ".mcp.json",
		    "write", ".codex/config.toml", "rename", ".claude",
		    "rename", "opencode.json") });
	doctor_try(rows,
	    (struct wall){ "shared git",
		"the repository's .git lends its objects and takes no change",
		ARGV("read", xasprintf("%s/objects", spec->gitdir), "write",
		    home_path("worktrees/%s/git/decoy", spec->id)),
		ARGV("read", xasprintf("%s/config", spec->gitdir), "write",
		    xasprintf("%s/config", spec->gitdir), "write",
		    xasprintf("%s/objects/decoy", spec->gitdir), "write",
		    ".git") });
}

static void
try_servers(struct strv *rows, const struct spec *spec)
{
	const char *open_port = decoy_server(), *shut_port = decoy_server();
	const char *own = decoy_socket(home_path("worktrees/%s/files",
	    spec->id));
	const char *beside = decoy_socket(spec->root);
	struct strv hosts = { 0 };

	doctor_try(rows,
	    (struct wall){ "unix sockets",
		"only the worktree's own can be connected to",
		ARGV("socket", own), ARGV("socket", beside) });

	if (!PLATFORM_HAS_NAMESPACES)
		return;
	strv_addf(&hosts, "localhost:%s", open_port);
	job_set_hosts(&hosts);
	doctor_try(rows,
	    (struct wall){ "network",
		"an allowed port answers, and another does not",
		ARGV("port", open_port), ARGV("port", shut_port) });
}

void
doctor_try_walls(const struct spec *spec, const struct strv *args)
{
	struct strv rows = { 0 };

	try_files(&rows, spec);
	doctor_try(&rows,
	    (struct wall){ "environment", "the daemon's variables stay outside",
		ARGV("env", "TOYON_WORKTREE"), ARGV("env", "TOYON_HOME") });
	doctor_try_system(&rows);
	try_servers(&rows, spec);
	job_done(strv_list(&rows), -1);
}
