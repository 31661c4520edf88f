/* Turning a boundary into a Seatbelt profile. */

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "lib/path.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/walls/sbpl.h"

#define READ "file-read* file-test-existence"
#define WRITE "file-write* file-link"
#define LOOK "file-read-metadata file-test-existence"
#define CONNECT "network-outbound (remote unix-socket (subpath @))"
#define SERVE "network-bind network-inbound (local unix-socket (subpath @))"

/*
 * Git and others pass over a file that is absent, but not one that is refused.
 */
#define AS_ABSENT "(with errno ENOENT)"

static const char *const always[] = {
	"(deny " READ " " AS_ABSENT ")",
	"(deny file-link)",

	/* The worker finds its own by trying every process. */
	"(deny signal (with no-report))",

	/* Each of these has something outside start a program. */
	"(deny lsopen job-creation appleevent-send)",

	"(allow process-fork process-exec file-map-executable)",
	"(allow signal (target same-sandbox))",
	"(allow process-info* (target same-sandbox))",
	"(allow process-info-listpids)",
	"(allow ipc-posix-sem ipc-posix-shm* pseudo-tty)",
	"(allow iokit-open (iokit-registry-entry-class "
	"\"RootDomainUserClient\"))",

	/* The network is not walled: lib/terms/net.h needs namespaces. */
	"(allow system-socket (socket-domain AF_UNIX) (socket-domain AF_INET) "
	"(socket-domain AF_INET6))",
	"(allow system-socket (require-all (socket-domain AF_SYSTEM) "
	"(socket-protocol 2)))",
	"(allow network-outbound (remote ip))",
	"(allow network-bind network-inbound (local ip))",
};

/*
 * All others are refused: the keychain, the pasteboard, preferences, Spotlight,
 * the window server and Launch Services among them.
 */
static const char *const services[] = {
	"com.apple.FSEvents", /* dev servers watch their files */
	"com.apple.PowerManagement.control",
	"com.apple.SystemConfiguration.DNSConfiguration",
	"com.apple.SystemConfiguration.configd", "com.apple.bsd.dirhelper",
	"com.apple.dnssd.service", "com.apple.logd", "com.apple.system.logger",
	"com.apple.system.notification_center",
	"com.apple.system.opendirectoryd.libinfo", /* users' names */
	"com.apple.system.opendirectoryd.membership",
	"com.apple.trustd.agent", /* certificates */
};

/* Not kern.procargs, which has each process's arguments and environment. */
static const char *const settings[] = { "hw.", "kern.argmax", "kern.boottime",
	"kern.hostname", "kern.ipc.somaxconn", "kern.max", "kern.ngroups",
	"kern.os", "kern.proc.pgrp.", "kern.proc.pid.", "kern.secure_kernel",
	"kern.usrstack", "kern.version", "machdep.cpu.", "net.routetable.",
	"sysctl.", "vm.loadavg" };

static bool
is_writable(const struct row *row)
{
	return row->kind == ROW_MACHINE &&
	    (row->access == ACCESS_WRITE || row->access == ACCESS_SCRATCH);
}

static void
add_system(struct profile *p, const char *mark)
{
	profile_begin(p);
	for (size_t i = 0; i < nitems(always); i++)
		profile_add(p, always[i], NULL);
	for (size_t i = 0; i < nitems(services); i++)
		buf_addf(&p->text, "(allow mach-lookup (global-name \"%s\"))\n",
		    services[i]);
	profile_add(p, "(allow mach-lookup (global-name @))", mark);
	for (size_t i = 0; i < nitems(settings); i++)
		buf_addf(&p->text,
		    "(allow sysctl-read (sysctl-name-prefix \"%s\"))\n",
		    settings[i]);
}

/* Whoever serves Toyon's origin, on any loopback address, gets the token. */
static void
reserve_port(struct profile *p, int port)
{
	buf_addf(&p->text,
	    "(deny network-bind network-inbound (local ip \"*:%d\"))\n", port);
}

/* A few letters have further cases outside ASCII, as the Kelvin sign is a K. */
static void
add_any_case(struct buf *pattern, char c)
{
	if (!isalpha((unsigned char)c))
		buf_addf(pattern, "[%c]", c);
	else if (strchr("ks", tolower((unsigned char)c)) != NULL)
		buf_addf(pattern, "([%c%c]|[^ -~]+)", tolower((unsigned char)c),
		    toupper((unsigned char)c));
	else
		buf_addf(pattern, "[%c%c]", tolower((unsigned char)c),
		    toupper((unsigned char)c));
}

/*
 * On the usual disk, .MCP.json made while .mcp.json is absent would be read in
 * its place.  The pattern only counts the folders above, which stay data.
 */
static void
add_other_spellings(struct profile *p, const char *path)
{
	const char *name = path_name(path);
	struct buf rule = { 0 };
	char *parent;

	for (const char *c = name; *c != '\0'; c++)
		if (!isalnum((unsigned char)*c) && strchr("._-", *c) == NULL)
			return;

	buf_adds(&rule, "(deny " WRITE " (require-all (subpath @) (regex #\"^");
	for (const char *c = path + 1; c < name; c++)
		if (*c == '/')
			buf_adds(&rule, "/[^/]+");
	buf_adds(&rule, "/");
	for (const char *c = name; *c != '\0'; c++)
		add_any_case(&rule, *c);
	buf_adds(&rule, "(/|$)\")))");

	profile_add(p, buf_str(&rule), parent = path_parent(path));
	free(parent);
	buf_free(&rule);
}

/* It overrules all that the rows above it said. */
static void
add_row(struct profile *p, const struct boundary *b, const struct row *row)
{
	bool shown = row->kind == ROW_MACHINE;
	bool sockets = shown && (row->flags & ROW_SOCKETS);

	if (row->access == ACCESS_PROTECTED &&
	    is_writable(table_above(b, row->path)))
		add_other_spellings(p, row->path);

	profile_add(p,
	    shown ? "(allow " READ " (subpath @))" :
		    "(deny " READ " (subpath @) " AS_ABSENT ")",
	    row->path);
	profile_add(p,
	    is_writable(row) || (shown && (row->flags & ROW_DEVICE)) ?
		"(allow " WRITE " (subpath @))" :
		"(deny " WRITE " (subpath @))",
	    row->path);
	profile_add(p, sockets ? "(allow " CONNECT ")" : "(deny " CONNECT ")",
	    row->path);
	if (sockets && is_writable(row))
		profile_add(p, "(allow " SERVE ")", row->path);
	if (shown && (row->flags & ROW_DEVICE))
		profile_add(p, "(allow file-ioctl (subpath @))", row->path);
}

/*
 * Seatbelt may take /USERS/me/.TOYON for Toyon's folder, where our checks of a
 * rule do not.  So the rows for these two folders overrule every other.
 */
static int
rank(const struct boundary *b, const char *toyon_home, const char *path)
{
	const char *gitdir = b->spec->gitdir;

	if (*gitdir != '\0' && path_within(path, gitdir))
		return 2;
	return path_within(path, toyon_home) ? 1 : 0;
}

/* Adds the path, and each folder above it but the root. */
static void
add_way(struct strv *ways, const char *path)
{
	for (const char *end = path; *end != '\0';) {
		char *step;

		end += 1 + strcspn(end + 1, "/");
		step = xstrndup(path, (size_t)(end - path));
		strv_add_once(ways, step);
		free(step);
	}
}

/*
 * The way to what is shown can be passed along, though not listed.  Nothing on
 * the way to a row can be renamed, which would take it from under its rules.
 */
static void
add_ways(struct profile *p, const struct boundary *b)
{
	struct strv open = { 0 }, all = { 0 };

	ROWS_FOREACH(row, b) {
		if (row->kind != ROW_COVER)
			add_way(&open, row->path);
		if (row->kind != ROW_LINK)
			add_way(&all, row->path);
	}
	STRV_FOREACH(path, &open)
		if (table_find(b, path)->kind != ROW_MACHINE)
			profile_add(p, "(allow " LOOK " (literal @))", path);
	STRV_FOREACH(path, &all)
		if (is_writable(table_find(b, path)))
			profile_add(p, "(deny file-write-unlink (literal @))",
			    path);
	strv_free(&open);
	strv_free(&all);
}

static void
add_terminals(struct profile *p)
{
	/*
	 * Seatbelt grants this for the terminals that the sandbox itself makes.
	 */
	buf_adds(&p->text,
	    "(allow file-read* file-write* file-ioctl (require-all "
	    "(regex #\"^/dev/ttys[0-9]+$\") "
	    "(extension \"com.apple.sandbox.pty\")))\n"
	    "(allow " LOOK " (regex #\"^/dev/ttys[0-9]+$\"))\n");
}

struct profile
sbpl_profile(const struct boundary *b, const char *toyon_home, int toyon_port,
    const char *mark)
{
	struct profile p = { 0 };

	add_system(&p, mark);
	reserve_port(&p, toyon_port);
	reserve_port(&p, 80);
	for (int turn = 0; turn <= 2; turn++)
		ROWS_FOREACH(row, b)
			if (row->kind != ROW_LINK && row->path[1] != '\0' &&
			    rank(b, toyon_home, row->path) == turn)
				add_row(&p, b, row);

	/* No program loads unless it can list the root. */
	profile_add(&p, "(allow " READ " (literal \"/\"))", NULL);
	add_terminals(&p);
	add_ways(&p, b);
	ROWS_FOREACH(row, b)
		if (row->flags & ROW_UNLISTED)
			profile_add(&p, "(deny file-read-data (literal @))",
			    row->path);
	return p;
}
