/* Finding out what a repository asks for. */

#include <stdlib.h>

#include "lib/xmalloc.h"
#include "toyond/engine/project/offer.h"
#include "toyond/engine/project/project.h"
#include "toyond/engine/sandboxd.h"

enum step
offer_ask(struct task *t, const char *job, const char *const *args)
{
	const struct project *p = t->project;

	return sandboxd_job_for(t,
	    &(struct spec){ .id = "errand",
		.project = p->id,
		.root = p->root,
		.gitdir = p->gitdir,
		.base = p->base },
	    job, args);
}

enum step
offer_gather(struct task *t)
{
	return offer_ask(t, "settings", NULL);
}

void
offer_remark(json_t *offer, const char *format, ...)
{
	char *text;

	XFORMAT(&text, format);
	json_array_append_new(json_object_get(offer, "remarks"),
	    json_text(text));
	free(text);
}

/* A path that only some of a team's machines have is no reason to stop. */
static void
take_resolved(struct task *t, enum rule_kind kind)
{
	json_t *offer = json_object_get(t->args, "offer");
	json_t *allow = json_object_get(json_object_get(offer, "settings"),
	    "allow");

	if (t->error != NULL)
		offer_remark(offer, "%s", t->error);
	else
		json_array_append_new(json_object_get(allow,
					  settings_allow_key(kind)),
		    json_text(task_result(t, 0)));
}

/* Takes the paths one by one, running again for each. */
enum step
offer_resolve_paths(struct task *t)
{
	json_t *paths = json_object_get(t->args, "paths");
	const char *given;
	enum step next;
	char *path;
	int kind;

	if (t->mark &&
	    json_unpack(json_array_get(paths, 0), "[is]", &kind, &given) == 0) {
		take_resolved(t, kind);
		json_array_remove(paths, 0);
	}
	if (json_unpack(json_array_get(paths, 0), "[is]", &kind, &given) == -1)
		return STEP_NEXT;

	path = *given == '/' || *given == '~' ?
	    xstrdup(given) :
	    xasprintf("%s/%s", t->project->root, given);
	task_tolerate(t);
	next = offer_ask(t, "rule", ARGV(rule_kind_name(kind), path));
	if ((t->mark = t->calling))
		task_repeat(t);
	free(path);
	return next;
}

static bool
says_nothing(json_t *value)
{
	const char *key;
	json_t *member;

	json_object_foreach(value, key, member)
		if (!says_nothing(member))
			return false;
	return value == NULL || json_is_object(value) ||
	    (json_is_array(value) && json_array_size(value) == 0);
}

bool
offer_same(const json_t *a, const json_t *b)
{
	static const char *const parts[] = { "settings", "agents", "copy",
		"hosts", "tokens" };

	for (size_t i = 0; i < nitems(parts); i++) {
		json_t *x = json_object_get(a, parts[i]);
		json_t *y = json_object_get(b, parts[i]);

		if (!json_equal(x, y) && !(says_nothing(x) && says_nothing(y)))
			return false;
	}
	return says_nothing(json_object_get(a, "hosts")) ||
	    offer_opens_hosts(a) == offer_opens_hosts(b);
}

bool
offer_opens_hosts(const json_t *offer)
{
	return json_object_get(json_object_get(json_object_get(offer,
						   "settings"),
				   "allow"),
		   "hosts") == NULL;
}
