/* All that toyon-sandboxd is told about a worktree. */

#include <stdlib.h>
#include <string.h>

#include "lib/path.h"
#include "lib/terms/fitting.h"
#include "lib/terms/spec.h"
#include "lib/text.h"
#include "lib/xmalloc.h"

void
spec_put(struct msg *m, const struct spec *spec)
{
	msg_put_str(m, spec->id);
	msg_put_str(m, spec->project);
	msg_put_str(m, spec->root);
	msg_put_str(m, spec->gitdir);
	msg_put_str(m, spec->branch);
	msg_put_str(m, spec->base);
	msg_put_strv(m, &spec->others);
	msg_put_strv(m, &spec->read);
	msg_put_strv(m, &spec->write);
	msg_put_strv(m, &spec->sockets);
	msg_put_str(m, spec->agent);
	msg_put_strv(m, &spec->agent_read);
	msg_put_strv(m, &spec->fittings);
	msg_put_strv(m, &spec->tokens);
	msg_put_bool(m, spec->no_login);
	msg_put_bool(m, spec->planning);
	msg_put_strv(m, &spec->env);
	msg_put_strv(m, &spec->hosts);
}

bool
spec_is_branch(const char *name)
{
	return name[0] != '-' && name[0] != '/' && strstr(name, "..") == NULL &&
	    strpbrk(name, " \t\n~^:?*[\\") == NULL;
}

static char *
get_optional(struct msg *m, bool (*fit)(const char *))
{
	const char *s = msg_get_str(m);

	if (*s != '\0' && !fit(s))
		m->bad = true;
	return xstrdup(s);
}

static void
get_paths(struct msg *m, struct strv *paths)
{
	msg_get_strv(m, paths);
	STRV_FOREACH(path, paths)
		if (!path_is_clean(path))
			m->bad = true;
}

void
spec_get(struct msg *m, struct spec *spec)
{
	*spec = (struct spec){ 0 };
	spec->id = xstrdup(msg_get_id(m));
	spec->project = get_optional(m, text_is_id);
	spec->root = get_optional(m, path_is_clean);
	spec->gitdir = get_optional(m, path_is_clean);
	spec->branch = get_optional(m, spec_is_branch);
	spec->base = get_optional(m, spec_is_branch);
	get_paths(m, &spec->others);
	get_paths(m, &spec->read);
	get_paths(m, &spec->write);
	get_paths(m, &spec->sockets);
	spec->agent = get_optional(m, text_is_id);
	get_paths(m, &spec->agent_read);
	fitting_get_all(m, &spec->fittings);
	msg_get_strv(m, &spec->tokens);
	spec->no_login = msg_get_bool(m);
	spec->planning = msg_get_bool(m);
	msg_get_strv(m, &spec->env);
	msg_get_strv(m, &spec->hosts);
}

bool
spec_same_walls(const struct spec *a, const struct spec *b,
    enum sandbox_kind kind)
{
	if (kind == SANDBOX_AGENT &&
	    (strcmp(a->agent, b->agent) != 0 || a->planning != b->planning ||
		a->no_login != b->no_login ||
		!strv_equal(&a->fittings, &b->fittings) ||
		!strv_equal(&a->agent_read, &b->agent_read)))
		return false;
	if (kind == SANDBOX_SETUP && !strv_equal(&a->tokens, &b->tokens))
		return false;

	return strcmp(a->root, b->root) == 0 &&
	    strcmp(a->gitdir, b->gitdir) == 0 &&
	    strv_equal(&a->read, &b->read) &&
	    strv_equal(&a->write, &b->write) &&
	    strv_equal(&a->sockets, &b->sockets);
}

void
spec_free(struct spec *spec)
{
	free(spec->id);
	free(spec->project);
	free(spec->root);
	free(spec->gitdir);
	free(spec->branch);
	free(spec->base);
	strv_free(&spec->others);
	strv_free(&spec->read);
	strv_free(&spec->write);
	strv_free(&spec->sockets);
	free(spec->agent);
	strv_free(&spec->agent_read);
	strv_free(&spec->fittings);
	strv_free(&spec->tokens);
	strv_free(&spec->env);
	strv_free(&spec->hosts);
	*spec = (struct spec){ 0 };
}
