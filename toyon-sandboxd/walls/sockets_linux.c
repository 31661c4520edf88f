/* Closing the Unix sockets in the folders that a sandbox is shown. */

#include <sys/syscall.h>

#include <linux/landlock.h>

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/log.h"
#include "lib/path.h"
#include "toyon-sandboxd/walls/look.h"
#include "toyon-sandboxd/walls/mount.h"
#include "toyon-sandboxd/walls/sockets.h"
#include "toyon-sandboxd/walls/table.h"

/* Newer than the headers may be. */
#define FS_REFER (1ULL << 13)
#define FS_RESOLVE_UNIX (1ULL << 16)
#define RESOLVE_UNIX_VERSION 9

static void
grant(int rules, const char *path, uint64_t rights)
{
	struct landlock_path_beneath_attr rule = { .allowed_access = rights,
		.parent_fd = mount_place(AT_FDCWD, path) };

	if (rule.parent_fd == -1 ||
	    syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH,
		&rule, 0) == -1)
		fatal("cannot make a Landlock rule for %s", path);
	close(rule.parent_fd);
}

/* A right over a temp folder would reach the folders mounted under it too. */
static bool
shelters_rule(const struct boundary *b, const char *source)
{
	ROWS_FOREACH(temp, b) {
		if (temp->kind != ROW_MOVED ||
		    strcmp(temp->source, source) != 0)
			continue;
		ROWS_FOREACH(row, b)
			if ((row->flags & ROW_RULE) &&
			    !(row->flags & ROW_SOCKETS) &&
			    path_within(row->path, temp->path))
				return true;
	}
	return false;
}

int
sockets_ruleset(const struct boundary *b)
{
	struct landlock_ruleset_attr denied = {
		.handled_access_fs = FS_RESOLVE_UNIX | FS_REFER
	};
	int rules;

	if (syscall(SYS_landlock_create_ruleset, NULL, 0,
		LANDLOCK_CREATE_RULESET_VERSION) < RESOLVE_UNIX_VERSION)
		return -1;
	rules = (int)syscall(SYS_landlock_create_ruleset, &denied,
	    sizeof(denied), 0);
	if (rules == -1)
		fatal("cannot make Landlock rules");

	ROWS_FOREACH(row, b) {
		if (!(row->flags & ROW_SOCKETS))
			continue;
		if (row->kind == ROW_MACHINE)
			grant(rules, row->path, FS_RESOLVE_UNIX);
		else if (!shelters_rule(b, row->source))
			grant(rules, row->source, FS_RESOLVE_UNIX);
	}
	return rules;
}

void
sockets_keep_renames(int rules, const char *root)
{
	grant(rules, root, FS_REFER);
}

static bool
is_socket(const struct stat *st)
{
	return S_ISSOCK(st->st_mode);
}

/* The kernel's list spares a search of the system's folders. */
static void
add_bound(struct strv *sockets)
{
	struct strv lines = { 0 };

	if (file_read_split("/proc/net/unix", "\n", &lines, 64 * MB) == -1)
		fatal("cannot read /proc/net/unix");
	STRV_FOREACH(line, &lines) {
		const char *path = strstr(line, " /");
		char *real = path != NULL ? look_resolve(path + 1, NULL) : NULL;

		if (real != NULL && look_type(real) == S_IFSOCK)
			strv_add_once(sockets, real);
		free(real);
	}
	strv_free(&lines);
}

void
sockets_cover(struct boundary *b)
{
	struct strv sockets = { 0 };

	add_bound(&sockets);
	ROWS_FOREACH(row, b)
		if ((row->flags & ROW_RULE) && row->why != NULL)
			look_find(row->path, is_socket, &sockets);

	STRV_FOREACH(path, &sockets) {
		const struct row *row = table_find(b, path);
		bool own = row->access == ACCESS_WRITE &&
		    !(row->flags & ROW_RULE);

		if (row->kind == ROW_MACHINE && !own &&
		    !(row->flags & ROW_SOCKETS))
			table_set(b,
			    (struct row){ path,
				strcmp(row->path, path) == 0 ? ROW_TEXT :
							       ROW_COVER,
				ACCESS_HIDDEN });
	}
	table_settle(b);
	strv_free(&sockets);
}
