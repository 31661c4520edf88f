/* Confinement on Linux: Landlock for files, then capabilities and seccomp. */

#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <linux/capability.h>
#include <linux/landlock.h>

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/log.h"
#include "lib/strv.h"
#include "lib/system/confine.h"
#include "lib/system/confine_calls.h"
#include "lib/xmalloc.h"

#define FS(right) LANDLOCK_ACCESS_FS_##right

/* What came after the first version, which may be all that the headers know. */
#define FS_FIRST ((FS(MAKE_SYM) << 1) - 1)
#define FS_REFER (1ULL << 13)	  /* 2 */
#define FS_TRUNCATE (1ULL << 14)  /* 3 */
#define NET_BIND (1ULL << 0)	  /* 4 */
#define NET_CONNECT (1ULL << 1)	  /* 4 */
#define FS_IOCTL_DEV (1ULL << 15) /* 5 */
#define SCOPE_SOCKETS (1ULL << 0) /* 6 */
#define SCOPE_SIGNALS (1ULL << 1) /* 6 */

/* The rights that make sense for something other than a folder. */
#define FS_OF_FILES                                                   \
	(FS(EXECUTE) | FS(READ_FILE) | FS(WRITE_FILE) | FS_TRUNCATE | \
	    FS_IOCTL_DEV)

struct ruleset {
	uint64_t files;
	uint64_t network;
	uint64_t scopes;
};

static struct landlock_path_beneath_attr *unveiled;
static size_t unveiled_count;
static unsigned level;

static uint64_t
rights_of(char permission)
{
	switch (permission) {
	case 'r':
		return FS(READ_FILE) | FS(READ_DIR);
	case 'w':
		return FS(WRITE_FILE) | FS_TRUNCATE | FS_IOCTL_DEV;
	case 'c':
		return FS(MAKE_REG) | FS(MAKE_DIR) | FS(MAKE_SYM) |
		    FS(MAKE_SOCK) | FS(MAKE_FIFO) | FS(REMOVE_FILE) |
		    FS(REMOVE_DIR) | FS_REFER;
	case 'x':
		return FS(EXECUTE);
	default:
		fatalx("no such permission: %c", permission);
	}
}

void
confine_unveil(const char *path, const char *permissions)
{
	int fd = open(path, O_PATH | O_CLOEXEC);
	uint64_t rights = 0;
	struct stat st;

	if (fd == -1 && (errno == ENOENT || errno == ENOTDIR))
		return;
	if (fd == -1 || fstat(fd, &st) == -1)
		fatal("cannot keep %s within reach", path);

	for (; *permissions != '\0'; permissions++)
		rights |= rights_of(*permissions);
	if (!S_ISDIR(st.st_mode))
		rights &= FS_OF_FILES;

	unveiled = xreallocarray(unveiled, unveiled_count + 1,
	    sizeof(*unveiled));
	unveiled[unveiled_count++] = (struct landlock_path_beneath_attr){
		.allowed_access = rights, .parent_fd = fd
	};
}

static unsigned
landlock_version(void)
{
	long version = syscall(SYS_landlock_create_ruleset, NULL, 0,
	    LANDLOCK_CREATE_RULESET_VERSION);

	if (version < 1)
		fatalx("this kernel offers no Landlock (%s), and Toyon does "
		       "not run unconfined; use Linux 5.13 or later, with "
		       "\"landlock\" in the lsm= boot parameter",
		    strerror(errno));
	return (unsigned)version;
}

/* Takes away all files but the unveiled, and what else the kernel can. */
static void
enter_landlock(uint64_t network, uint64_t scopes)
{
	unsigned version = landlock_version();
	struct ruleset denied = {
		.files = FS_FIRST | (version >= 2 ? FS_REFER : 0) |
		    (version >= 3 ? FS_TRUNCATE : 0) |
		    (version >= 5 ? FS_IOCTL_DEV : 0),
		.network = version >= 4 ? network : 0,
		.scopes = version >= 6 ? scopes : 0,
	};
	int rules = (int)syscall(SYS_landlock_create_ruleset, &denied,
	    sizeof(denied), 0);

	if (rules == -1)
		fatal("cannot make Landlock rules");

	for (size_t i = 0; i < unveiled_count; i++) {
		unveiled[i].allowed_access &= denied.files;
		if (syscall(SYS_landlock_add_rule, rules,
			LANDLOCK_RULE_PATH_BENEATH, &unveiled[i], 0) == -1)
			fatal("cannot add a Landlock rule");
		close(unveiled[i].parent_fd);
	}
	free(unveiled);
	unveiled = NULL;
	unveiled_count = 0;

	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == -1 ||
	    syscall(SYS_landlock_restrict_self, rules, 0) == -1)
		fatal("cannot apply Landlock rules");
	close(rules);
	level = version;
}

/* Only starting a program would bring them back, and that is refused. */
static void
drop_capabilities(void)
{
	struct __user_cap_header_struct self = { _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = { 0 };

	if (syscall(SYS_capset, &self, none) == -1)
		fatal("cannot drop capabilities");
}

static unsigned
promise_named(const char *name)
{
	static const struct {
		const char *name;
		enum promise promise;
	} known[] = {
		{ "stdio", PROMISE_STDIO },
		{ "rpath", PROMISE_RPATH },
		{ "wpath", PROMISE_WPATH },
		{ "accept", PROMISE_ACCEPT },
		{ "inet", PROMISE_INET },
		{ "listen", PROMISE_LISTEN },
	};

	for (size_t i = 0; i < nitems(known); i++)
		if (strcmp(known[i].name, name) == 0)
			return known[i].promise;
	fatalx("no such promise: %s", name);
}

void
confine_pledge(const char *promises)
{
	struct strv names = { 0 };
	unsigned kept = 0;

	strv_split(&names, promises, " ");
	STRV_FOREACH(name, &names)
		kept |= promise_named(name);
	strv_free(&names);

	enter_landlock(NET_BIND | (kept & PROMISE_INET ? 0 : NET_CONNECT),
	    SCOPE_SOCKETS | SCOPE_SIGNALS);
	drop_capabilities();
	if (prctl(PR_SET_DUMPABLE, 0) == -1)
		fatal("cannot keep other processes out of this one's memory");
	confine_calls(kept);
}

void
confine_files(void)
{
	enter_landlock(0, 0);
}

unsigned
confine_level(void)
{
	return level;
}
