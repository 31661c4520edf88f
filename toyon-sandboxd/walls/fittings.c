/* Putting an agent's fittings into its sandbox. */

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/log.h"
#include "lib/path.h"
#include "lib/terms/fitting.h"
#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/walls/fittings.h"
#include "toyon-sandboxd/walls/look.h"
#include "toyon-sandboxd/walls/protected.h"
#include "toyon-sandboxd/walls/table.h"

#define USERS_OWN "your own instructions, skills and commands"
#define COULD_ANSWER "could answer for you, so it is off outside auto"

static bool
in_state(const char *path)
{
	return !text_starts(path, "~/") && !text_starts(path, "./");
}

static char *
state_path(const struct spec *spec, const char *name)
{
	return home_path("worktrees/%s/agent/%s", spec->id, name);
}

/* Where a fitting that is a link leads. */
static char *
target_of(const struct spec *spec, const struct fitting *f)
{
	if (f->kind == FIT_LOGIN)
		return home_path("logins/%s/%s", spec->agent, f->value);
	if (f->kind == FIT_STATE)
		return state_path(spec, f->value);
	return xasprintf("%s%s", home_user(), f->value + 1);
}

/* Before a folder was a fitting's, the agent may have left a link there. */
static void
clear_way(const struct spec *spec, const char *name)
{
	for (const char *end = name; end != NULL; end = strchr(end + 1, '/')) {
		char *step = home_path("worktrees/%s/agent/%.*s", spec->id,
		    (int)(end - name), name);

		if (look_type(step) == S_IFDIR ?
			chmod(step, 0700) == -1 :
			file_remove_tree(step) == -1 || mkdir(step, 0700) == -1)
			fatal("cannot make %s", step);
		free(step);
	}
}

static void
write_fitting(const struct spec *spec, const struct fitting *f)
{
	char *path = state_path(spec, f->path), *target = NULL;
	int result;

	clear_way(spec, f->path);
	if (file_remove_tree(path) == -1)
		result = -1;
	else if (f->kind == FIT_FILE)
		result = file_create(AT_FDCWD, path, f->value, 0600);
	else if (f->kind == FIT_FOLDER)
		result = mkdir(path, 0700);
	else
		result = symlink(target = target_of(spec, f), path);
	if (result == -1)
		fatal("cannot make %s", path);
	free(target);
	free(path);
}

void
fittings_prepare(const struct spec *spec)
{
	char *login = home_path("logins/%s", spec->agent);

	if (spec->fittings.n > 0 && file_mkdirs(login) == -1)
		fatal("cannot make %s", login);
	free(login);

	for (size_t i = 0; i < fitting_count(&spec->fittings); i++) {
		struct fitting f = fitting_at(&spec->fittings, i);

		if (in_state(f.path))
			write_fitting(spec, &f);
	}
}

/* A toolchain may have brought one of the user's links into the stand-in. */
static char *
in_home(const struct boundary *b, const char *name)
{
	char *path = xasprintf("%s%s", b->home, name + 1), *led;
	const struct row *row = table_find(b, path);

	if (row->kind != ROW_LINK)
		return path;
	led = xasprintf("%s%s", row->source, path + strlen(row->path));
	free(path);
	return led;
}

/* The folder above becomes a mount too, so that it cannot be moved away. */
static void
add_home_folder(struct boundary *b, const char *path)
{
	char *above = path_parent(path);

	if (table_find(b, path)->kind == ROW_SCRATCH) {
		table_add(b,
		    (struct row){
			above, ROW_SCRATCH, ACCESS_SCRATCH, NULL, "256m" });
		table_add(b, (struct row){ path, ROW_FOLDER, ACCESS_READ });
	}
	free(above);
}

/* A link to a folder that holds top would show the credentials beside it. */
static char *
show_unless_above(struct boundary *b, const char *path, const char *top)
{
	struct strv links = { 0 };
	char *real = look_resolve(path, &links);
	bool fit = real != NULL && !path_within(top, real);

	STRV_FOREACH(link, &links)
		fit = fit && !table_is_exposed(b->spec, link);
	strv_free(&links);
	if (fit && boundary_show(b, real, USERS_OWN))
		return real;
	free(real);
	return NULL;
}

/* Each skill is often a link of its own.  Links deeper down lead nowhere. */
static void
show_users(struct boundary *b, const char *name)
{
	char *path = xasprintf("%s%s", b->home, name + 1);
	char *above = path_parent(path), *top = look_resolve(above, NULL);
	char *real = top != NULL ? show_unless_above(b, path, top) : NULL;
	char *place = in_home(b, name);
	struct strv entries = { 0 };

	if (real != NULL && strcmp(real, place) != 0)
		boundary_link(b, place, real);
	if (real != NULL)
		look_list(real, &entries);
	STRV_FOREACH(entry, &entries)
		if (look_type(entry) == S_IFLNK)
			free(show_unless_above(b, entry, top));

	strv_free(&entries);
	free(place);
	free(real);
	free(top);
	free(above);
	free(path);
}

/* Unlike a cover, this leaves git seeing the files that it tracks there. */
static void
unlist(struct boundary *b, const char *folder)
{
	struct strv entries = { 0 };

	if (!look_list(folder, &entries))
		return;
	table_set(b,
	    (struct row){ folder, ROW_FOLDER, ACCESS_PROTECTED, COULD_ANSWER,
		NULL, ROW_UNLISTED });
	STRV_FOREACH(entry, &entries)
		table_add(b,
		    (struct row){ entry, ROW_MACHINE, ACCESS_PROTECTED });
	strv_free(&entries);
}

/* An escape can spell any word. */
static void
blank(struct boundary *b, const char *path, const char *word)
{
	struct buf text = { 0 };

	if (look_type(path) == S_IFREG &&
	    (file_read(path, &text, 1 * MB) == -1 ||
		strlen(buf_str(&text)) != text.len ||
		strstr(buf_str(&text), word) != NULL ||
		strstr(buf_str(&text), "\\u") != NULL))
		table_set(b,
		    (struct row){ path, ROW_TEXT, ACCESS_PROTECTED,
			COULD_ANSWER, PROTECTED_EMPTY });
	buf_free(&text);
}

/* What is hidden or covered already stays as it is. */
static void
add_in_worktree(struct boundary *b, const struct fitting *f)
{
	char *path = xasprintf("%s%s", b->folder, f->path + 1);
	char *real = look_resolve(path, NULL);

	if (real != NULL && table_find(b, real)->kind == ROW_MACHINE) {
		if (f->kind == FIT_UNLISTED)
			unlist(b, real);
		else
			blank(b, real, f->value);
	}
	free(real);
	free(path);
}

static void
add_in_home(struct boundary *b, const struct fitting *f)
{
	char *path = in_home(b, f->path), *target = NULL;

	if (f->kind == FIT_FOLDER)
		add_home_folder(b, path);
	else if (f->kind == FIT_FILE)
		boundary_file(b, path, f->value);
	else if (f->kind != FIT_USERS)
		boundary_link(b, path, target = target_of(b->spec, f));
	free(target);
	free(path);
}

void
fittings_add(struct boundary *b)
{
	const struct spec *spec = b->spec;

	if (spec->fittings.n > 0 && !spec->no_login)
		table_add_own(b, home_path("logins/%s", spec->agent),
		    ACCESS_WRITE,
		    "the agent's login, which all worktrees share");

	for (size_t i = 0; i < fitting_count(&spec->fittings); i++) {
		struct fitting f = fitting_at(&spec->fittings, i);

		if (f.kind == FIT_USERS)
			show_users(b, f.value);
		if (in_state(f.path))
			table_add_own(b, state_path(spec, f.path),
			    ACCESS_PROTECTED, NULL);
		else if (f.path[0] == '~')
			add_in_home(b, &f);
		else
			add_in_worktree(b, &f);
	}
}
