/* What the user's path rules may open. */

#include <stdlib.h>
#include <string.h>

#include "lib/path.h"
#include "lib/terms/home.h"
#include "toyon-sandboxd/walls/look.h"
#include "toyon-sandboxd/walls/rules.h"
#include "toyon-sandboxd/walls/system.h"
#include "toyon-sandboxd/walls/table.h"

/* The folder may be one of a spec's, and so "". */
static bool
within(const char *path, const char *folder)
{
	return *folder != '\0' && path_within(path, folder);
}

/* Where Toyon's own programs are, and where it looks for git and the rest. */
static struct strv
program_folders(void)
{
	struct strv folders = { 0 }, search = { 0 };
	const char *path = getenv("PATH");

	strv_split(&search, path != NULL ? path : "", ":");
	STRV_FOREACH(folder, &search) {
		char *real = look_resolve(folder, NULL);

		if (real != NULL && !path_within(real, home_dir()))
			strv_add(&folders, real);
		free(real);
	}
	strv_free(&search);

	for (const char *const *name = ARGV("toyond", "toyon-worker");
	     *name != NULL; name++) {
		char *program = home_program(*name);
		char *folder = path_parent(program);

		strv_add(&folders, folder);
		free(folder);
		free(program);
	}
	return folders;
}

static const char *
write_refusal(const struct spec *spec, const char *path)
{
	struct strv programs = program_folders();
	const char *why = NULL;

	STRV_FOREACH(folder, &programs)
		if (path_within(path, folder))
			why = "it holds programs that Toyon runs outside the "
			      "sandbox";
	strv_free(&programs);

	if (within(path, spec->root))
		why = "it is in the project's main checkout, which changes "
		      "only when you land";
	if (strcmp(path, "/usr") == 0 || path_within(path, "/usr/bin") ||
	    path_within(path, "/usr/lib") || path_within(path, "/etc"))
		why = "it holds the system's programs or settings, on which "
		      "the sandbox rests";
	return why;
}

/* People keep such a file among their dotfiles, and link to it. */
static char *
real_agents_file(void)
{
	char *path = home_path("agents.json");
	char *real = look_resolve(path, NULL);

	free(path);
	return real;
}

static bool
is_agents_file(const char *path)
{
	char *real = real_agents_file();
	bool same = real != NULL && strcmp(real, path) == 0;

	free(real);
	return same;
}

void
rules_guard_secrets(struct boundary *b)
{
	char *real = real_agents_file();

	if (real != NULL && table_find(b, real)->kind == ROW_MACHINE)
		table_set(b,
		    (struct row){ real, ROW_COVER, ACCESS_HIDDEN,
			"where agents.json leads", NULL, ROW_SEALED });
	free(real);
}

const char *
rules_refusal(const struct spec *spec, enum rule_kind kind, const char *path)
{
	if (path_within(path, home_dir()))
		return "it is in Toyon's own folder, with the token and the "
		       "other worktrees";
	if (is_agents_file(path))
		return "agents.json, with the agents' keys, is a link to it";
	if (within(path, spec->gitdir))
		return "it is in the shared .git, with the repository's hooks, "
		       "settings and other branches";
	if (path_within(path, "/proc") || path_within(path, "/sys") ||
	    path_within(path, "/dev"))
		return "it leads to the machine's processes and devices";
	if (system_is_replaced(path))
		return "each sandbox has its own; name something inside it";
	return kind == RULE_WRITE ? write_refusal(spec, path) : NULL;
}

static bool
may_read(const struct boundary *b, const char *path)
{
	return rules_refusal(b->spec, RULE_READ, path) == NULL;
}

/*
 * A rule was resolved when it was made.  If a link has come to lie on its way
 * since, it names something that the user never saw, and opens nothing.
 */
static void
add_each(struct boundary *b, enum rule_kind kind, const struct strv *paths,
    struct row row)
{
	STRV_FOREACH(path, paths) {
		char *real = look_resolve(path, NULL);

		if (real != NULL && strcmp(real, path) == 0 &&
		    rules_refusal(b->spec, kind, path) == NULL) {
			row.path = path;
			table_add(b, row);
			table_find(b, path)->flags |= row.flags;
		}
		free(real);
	}
}

void
rules_guard_programs(struct boundary *b)
{
	struct strv programs = { 0 };

	if (b->spec->write.n > 0)
		programs = program_folders();
	STRV_FOREACH(folder, &programs) {
		const struct row *row = table_find(b, folder);

		if (row->kind == ROW_MACHINE && row->access == ACCESS_WRITE)
			table_add(b,
			    (struct row){ folder, ROW_MACHINE, ACCESS_READ,
				"programs that Toyon runs outside" });
	}
	strv_free(&programs);
}

static void
add_agent_paths(struct boundary *b)
{
	STRV_FOREACH(path, &b->spec->agent_read)
		table_show(b,
		    (struct row){ path, ROW_MACHINE, ACCESS_READ,
			"named in agents.json", NULL, ROW_RULE },
		    may_read);
}

void
rules_add(struct boundary *b)
{
	struct row row = { .kind = ROW_MACHINE, .flags = ROW_RULE };

	row.access = ACCESS_WRITE;
	row.why = "allowed for writing";
	add_each(b, RULE_WRITE, &b->spec->write, row);

	row.access = ACCESS_READ;
	row.why = "allowed for reading";
	add_each(b, RULE_READ, &b->spec->read, row);

	row.flags |= ROW_SOCKETS;
	row.why = "allowed as a socket";
	add_each(b, RULE_SOCKET, &b->spec->sockets, row);

	if (b->kind == SANDBOX_AGENT || b->kind == SANDBOX_LOGIN)
		add_agent_paths(b);
}
