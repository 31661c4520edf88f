/* Projects. */

#include <stdlib.h>
#include <string.h>

#include "lib/path.h"
#include "lib/terms/home.h"
#include "lib/terms/spec.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/engine/api/events.h"
#include "toyond/engine/project/project.h"
#include "toyond/engine/store.h"

#define KIND "projects"

struct project_list projects = TAILQ_HEAD_INITIALIZER(projects);

static struct project *
project_new(const char *id, const char *root, const char *gitdir,
    const char *base)
{
	struct project *p = xcalloc(1, sizeof(*p));

	p->id = xstrdup(id);
	p->root = xstrdup(root);
	p->gitdir = xstrdup(gitdir);
	p->base = xstrdup(base);
	TAILQ_INSERT_TAIL(&projects, p, entry);
	return p;
}

static const char *
load(const char *id, json_t *record)
{
	static const struct json_shape shapes[] = { { "spare", JSON_STRING },
		{ "approval", JSON_OBJECT }, { "closed", JSON_TRUE },
		{ NULL } };
	static const struct json_shape approval[] = { { "offer", JSON_OBJECT },
		{ "declined", JSON_TRUE }, { "hooks", JSON_ARRAY }, { NULL } };
	const char *root, *gitdir, *base;
	const char *spare = json_get_string(record, "spare");
	const char *home = json_get_string(record, "spareHome");
	struct rules rules = { 0 };
	json_t *rules_json;
	struct project *p;

	if (json_unpack(record, "{ss ss ss so}", "root", &root, "gitdir",
		&gitdir, "base", &base, "rules", &rules_json) == -1 ||
	    !path_is_clean(root) || !path_is_clean(gitdir) ||
	    !json_has_shape(record, shapes) ||
	    !json_has_shape(json_object_get(record, "approval"), approval) ||
	    !spec_is_branch(base) || !rules_from_json(&rules, rules_json))
		return "a field is missing or damaged";

	p = project_new(id, root, gitdir, base);
	p->rules = rules;
	p->closed = json_get_flag(record, "closed");
	if (spare != NULL && text_is_id(spare))
		p->spare.id = xstrdup(spare);
	p->spare.inherited = home != NULL && strcmp(home, home_dir()) != 0;
	approval_load(p, json_object_get(record, "approval"));
	return NULL;
}

void
project_load_all(void)
{
	store_load(KIND, load);
}

const char *
project_save(const struct project *p)
{
	/* Its rules and its approved settings are what is stored. */
	events_stale_in("walls", p);
	events_stale_in("servers", p);
	return store_save(KIND, p->id,
	    json_pack("{so* ss ss ss so so* ss* so}", "closed",
		p->closed ? json_true() : NULL, "root", p->root, "gitdir",
		p->gitdir, "base", p->base, "rules", rules_to_json(&p->rules),
		"approval", approval_to_json(p), "spare", p->spare.id,
		"spareHome", json_text(p->spare.inherited ? "" : home_dir())));
}

struct project *
project_by_id(const char *id)
{
	struct project *p;

	TAILQ_FOREACH(p, &projects, entry)
		if (strcmp(p->id, id) == 0)
			break;
	return p;
}

struct project *
project_by_root(const char *root)
{
	struct project *p;

	TAILQ_FOREACH(p, &projects, entry)
		if (strcmp(p->root, root) == 0)
			break;
	return p;
}

void
project_move(struct project *p, const char *root)
{
	xstrset(&p->root, root);
	p->unsaved = true;
	events_cards();
}

void
project_revive(const char *id, const char *root)
{
	if (project_by_id(id) == NULL && !store_has(KIND, id))
		project_new(id, root, "", "");
}

struct project *
project_open(const char *root, const char *gitdir, const char *base,
    const char **why)
{
	struct project *p = project_by_root(root);
	char *id;

	if (p == NULL) {
		p = project_new(id = store_new_id(KIND), root, gitdir, base);
		free(id);
	} else if (!p->unsaved && !p->closed &&
	    strcmp(p->gitdir, gitdir) == 0 && strcmp(p->base, base) == 0)
		return p;

	events_stale("projects", NULL);
	p->closed = false;
	xstrset(&p->gitdir, gitdir);
	xstrset(&p->base, base);
	p->unsaved = (*why = project_save(p)) != NULL;
	return p->unsaved ? NULL : p;
}

json_t *
project_to_json(const struct project *p)
{
	return json_pack("{ss ss ss ss}", "id", p->id, "name",
	    path_name(p->root), "path", p->root, "base", p->base);
}
