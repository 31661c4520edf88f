/* What a sandbox sees of Linux. */

#include <sys/utsname.h>

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "lib/log.h"
#include "lib/path.h"
#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/walls/look.h"
#include "toyon-sandboxd/walls/system.h"
#include "toyon-sandboxd/walls/table.h"

#define SECRET "may hold the machine's secrets"

static const char *const folders[] = { "/usr", "/bin", "/sbin", "/lib",
	"/lib32", "/lib64", "/libx32", "/opt", "/nix/store", "/gnu/store",
	"/var/cache/fontconfig" };

/* What runtimes read to size their thread pools and heaps. */
static const char *const hardware[] = { "/sys/devices/system/cpu",
	"/sys/kernel/mm/transparent_hugepage" };

static const char *const devices[] = { "/dev/null", "/dev/zero", "/dev/full",
	"/dev/random", "/dev/urandom", "/dev/tty" };

/* A group of the user's, or a careless mode, may make these readable. */
static const char *const secret_names[] = { "*shadow*", "sudoers*", "ssh",
	"environment*", "netrc", "gitconfig", "git-credentials", "*.keytab",
	"credstore*", "NetworkManager", "netplan", "wpa_supplicant",
	"wireguard", "openvpn", "ipsec.*", "ppp", "docker", "kubernetes",
	"rancher", "letsencrypt" };
static const char *const secret_paths[] = { "/etc/ssl/private",
	"/etc/pki/tls/private", "/etc/apt/auth.conf", "/etc/apt/auth.conf.d",
	"/etc/security/opasswd", "/etc/mysql/debian.cnf" };

static const struct row made_up[] = {
	{ "/proc", ROW_FOLDER, ACCESS_READ, "the sandbox's own processes" },
	{ "/dev", ROW_FOLDER, ACCESS_READ, "harmless devices" },
	{ "/dev/pts", ROW_FOLDER, ACCESS_READ },
	{ "/dev/shm", ROW_SCRATCH, ACCESS_SCRATCH, "shared memory", "2g" },
	{ "/dev/ptmx", ROW_LINK, ACCESS_READ, NULL, "pts/ptmx" },
	{ "/dev/fd", ROW_LINK, ACCESS_READ, NULL, "/proc/self/fd" },
	{ "/dev/stdin", ROW_LINK, ACCESS_READ, NULL, "/proc/self/fd/0" },
	{ "/dev/stdout", ROW_LINK, ACCESS_READ, NULL, "/proc/self/fd/1" },
	{ "/dev/stderr", ROW_LINK, ACCESS_READ, NULL, "/proc/self/fd/2" },
	{ "/run/postgresql", ROW_SCRATCH, ACCESS_SCRATCH,
	    "for a PostgreSQL started inside", "1m" },
	{ "/var/run", ROW_LINK, ACCESS_READ, NULL, "/run" },
	{ "/etc", ROW_FOLDER, ACCESS_READ, "the system's settings" },
	{ "/etc/resolv.conf", ROW_TEXT, ACCESS_READ, NULL,
	    "nameserver 127.0.0.53\n" },
};

bool
system_is_replaced(const char *path)
{
	return text_is_among(path,
	    ARGV("/", "/tmp", "/var/tmp", "/run", "/etc", SYSTEM_LIBEXEC));
}

static void
add_system(struct boundary *b, const char *path, const char *why)
{
	struct row row = { path, ROW_MACHINE, ACCESS_READ, why };
	char *target = look_link(path);
	const struct row *there = table_find(b, path);

	if (target != NULL)
		row = (struct row){ path, ROW_LINK, ACCESS_READ, NULL, target };
	else
		row.flags = ROW_SYSTEM;

	/* A rule to read what is shown anyway adds nothing. */
	if (there->kind == ROW_MACHINE && there->access == ACCESS_READ &&
	    !(there->flags & ROW_SOCKETS) && why != NULL &&
	    strcmp(there->path, path) == 0)
		table_set(b, row);
	else if (look_type(path) != 0)
		table_add(b, row);
	free(target);
}

static bool
is_secret(const char *name)
{
	for (size_t i = 0; i < nitems(secret_names); i++)
		if (fnmatch(secret_names[i], name, 0) == 0)
			return true;
	return false;
}

/*
 * /etc is put together entry by entry.  A mount over one of the machine's own
 * files would fall off when that is replaced, as resolv.conf is at each change
 * of network.
 */
static void
add_settings(struct boundary *b)
{
	struct strv entries = { 0 };

	if (!look_list("/etc", &entries))
		fatal("cannot list /etc");
	STRV_FOREACH(path, &entries)
		if (!is_secret(path_name(path)))
			add_system(b, path, NULL);
	strv_free(&entries);

	for (size_t i = 0; i < nitems(secret_paths); i++)
		table_add(b,
		    (struct row){ secret_paths[i], ROW_COVER, ACCESS_HIDDEN,
			SECRET, NULL, ROW_SEALED });
}

static void
add_hosts(struct boundary *b)
{
	struct utsname machine;
	char *text;

	if (uname(&machine) == -1)
		fatal("cannot learn the machine's name");
	text = xasprintf("127.0.0.1\tlocalhost\n::1\tlocalhost\n"
			 "127.0.0.1\t%s\n",
	    machine.nodename);
	table_add(b,
	    (struct row){ "/etc/hosts", ROW_TEXT, ACCESS_READ, NULL, text });
	free(text);
}

static void
add_libexec(struct boundary *b)
{
	char *worker = home_program("toyon-worker");
	char *folder = path_parent(worker);

	table_set(b,
	    (struct row){
		SYSTEM_LIBEXEC, ROW_MOVED, ACCESS_READ, NULL, folder });
	free(folder);
	free(worker);
}

void
system_add(struct boundary *b)
{
	for (size_t i = 0; i < nitems(made_up); i++)
		table_add(b, made_up[i]);
	for (size_t i = 0; i < nitems(devices); i++)
		table_add(b,
		    (struct row){ devices[i], ROW_MACHINE, ACCESS_READ, NULL,
			NULL, ROW_DEVICE });
	for (size_t i = 0; i < nitems(folders); i++)
		add_system(b, folders[i], "the system");
	for (size_t i = 0; i < nitems(hardware); i++)
		if (look_type(hardware[i]) == S_IFDIR)
			table_add(b,
			    (struct row){ hardware[i], ROW_MACHINE, ACCESS_READ,
				"the machine's size" });
	add_hosts(b);
	add_settings(b);
	add_libexec(b);
}

const struct boundary *
system_enforced(const struct boundary *b)
{
	return b;
}
