/* What a sandbox sees of macOS.  Paths are real ones: /etc is /private/etc. */

#include <stdlib.h>
#include <string.h>

#include "lib/path.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/walls/bypath.h"
#include "toyon-sandboxd/walls/look.h"
#include "toyon-sandboxd/walls/system.h"

static const char *const folders[] = { "/System", "/usr", "/bin", "/sbin",
	"/opt", "/nix/store", "/Library/Apple", "/Library/Developer",
	"/Library/Fonts", "/Library/Frameworks", "/Library/Java",
	"/Library/Perl", "/Library/Python", "/Library/Ruby",
	"/Library/Preferences/com.apple.dt.Xcode.plist", "/private/etc",
	"/private/var/db/timezone", "/private/var/run/resolv.conf",
	"/private/var/select" };

/* /usr/bin/git and cc run what is where one of these leads. */
static const char *const developer[] = { "/private/var/select/developer_dir",
	"/private/var/db/xcode_select_link",
	"/Applications/Xcode.app/Contents/Developer" };

static const char *const links[] = { "/etc", "/var", "/dev/stdin",
	"/dev/stdout", "/dev/stderr", "/private/var/db/xcode_select_link" };

static const char *const devices[] = { "/dev/null", "/dev/zero", "/dev/random",
	"/dev/urandom", "/dev/tty", "/dev/ptmx", "/dev/fd",
	"/dev/dtracehelper" };

/* Homebrew's var folders hold its services' databases. */
static const char *const secrets[] = { "/System/Volumes/Data",
	"/opt/homebrew/var", "/usr/local/var", "/opt/homebrew/etc/gitconfig",
	"/usr/local/etc/gitconfig", "/private/etc/gitconfig",
	"/private/etc/krb5.keytab", "/private/etc/master.passwd",
	"/private/etc/ssh", "/private/etc/sudoers", "/private/etc/sudoers.d",
	"/private/etc/wireguard", "/opt/homebrew/etc/wireguard",
	"/usr/local/etc/wireguard" };

bool
system_is_replaced(const char *path)
{
	return text_is_among(path,
	    ARGV("/", "/private", "/private/etc", "/private/tmp",
		"/private/var", "/private/var/folders", "/private/var/run",
		"/private/var/tmp"));
}

static void
add_folder(struct boundary *b, const char *path, const char *why)
{
	if (look_type(path) != 0)
		table_add(b,
		    (struct row){ path, ROW_MACHINE, ACCESS_READ, why, NULL,
			ROW_SYSTEM });
}

/* Xcode's tools load frameworks from all over its bundle. */
static void
add_developer(struct boundary *b, const char *link)
{
	char *real = look_resolve(link, NULL);
	char *end = real != NULL ? strstr(real, ".app/Contents/Developer") :
				   NULL;

	if (end != NULL) {
		end[strlen(".app")] = '\0';
		add_folder(b, real, "Xcode");
	}
	free(real);
}

static void
add_libexec(struct boundary *b)
{
	char *worker = home_program("toyon-worker");
	char *folder = path_parent(worker);

	table_set(b, (struct row){ folder, ROW_MACHINE, ACCESS_READ });
	free(folder);
	free(worker);
}

void
system_add(struct boundary *b)
{
	for (size_t i = 0; i < nitems(folders); i++)
		add_folder(b, folders[i], "the system");
	for (size_t i = 0; i < nitems(developer); i++)
		add_developer(b, developer[i]);
	for (size_t i = 0; i < nitems(links); i++)
		table_add(b, (struct row){ links[i], ROW_LINK, ACCESS_READ });
	for (size_t i = 0; i < nitems(devices); i++)
		table_add(b,
		    (struct row){ devices[i], ROW_MACHINE, ACCESS_READ, NULL,
			NULL, ROW_DEVICE });
	for (size_t i = 0; i < nitems(secrets); i++)
		table_add(b,
		    (struct row){ secrets[i], ROW_COVER, ACCESS_HIDDEN,
			"may hold the machine's secrets" });
	table_add(b,
	    (struct row){ "/private/var/run/mDNSResponder", ROW_MACHINE,
		ACCESS_READ, "looks names up", NULL, ROW_SOCKETS });
	add_libexec(b);

	/*
	 * Those that use /tmp whatever TMPDIR says.  bypath_table moves these.
	 */
	strv_setenv(&b->env, "CLAUDE_CODE_TMPDIR", "/tmp");
	strv_setenv(&b->env, "TMPPREFIX", "/tmp/zsh");
}

/* Git in the temp folder or the home must not climb to the worktree's. */
const struct boundary *
system_enforced(const struct boundary *b)
{
	char *stand_in = bypath_stand_in(b);
	struct boundary *flat = bypath_table(b, stand_in);
	char *ceilings = xasprintf("%s:%s", strv_getenv(&flat->env, "TMPDIR"),
	    stand_in);

	strv_setenv(&flat->env, "GIT_CEILING_DIRECTORIES", ceilings);
	free(ceilings);
	free(stand_in);
	return flat;
}
