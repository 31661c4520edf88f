/* Finding out what a repository asks for. */

#include <stdlib.h>
#include <string.h>

#include "lib/findings.h"
#include "lib/home.h"
#include "lib/host.h"
#include "lib/xmalloc.h"
#include "toyond/engine/offer.h"
#include "toyond/engine/project.h"
#include "toyond/engine/sandboxd.h"

#define OFFER_MAX (512 * KB)

static enum step
ask(struct task *t, const char *job, const char *const *args)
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
	return ask(t, "settings", NULL);
}

static void
remark(json_t *offer, const char *text)
{
	json_array_append_new(
	    json_object_get(offer, "remarks"), json_text(text));
}

/* Reads the first of two files that is there.  Returns as settings_read. */
static char *
read_either(json_t *offer, const struct strv *found, const char *const *names)
{
	struct strv remarks = { 0 };
	const char *taken = NULL;
	char *mistake = NULL;

	for (; *names != NULL && mistake == NULL; names++) {
		struct settings_file file = { *names,
			findings_get(found, FOUND_FILE, *names) };
		const char *fault = findings_get(found, FOUND_FAULT, *names);

		if (fault != NULL)
			mistake = xasprintf("%s: %s", file.name, fault);
		else if (file.text != NULL && taken != NULL)
			strv_addf(&remarks, "%s has no effect, as there is %s",
			    file.name, taken);
		else if (file.text != NULL) {
			json_array_append_new(json_object_get(offer, "files"),
			    json_string(taken = file.name));
			mistake = settings_read(
			    json_object_get(offer, "settings"), &file,
			    &remarks);
		}
	}
	STRV_FOREACH(text, &remarks)
		remark(offer, text);
	strv_free(&remarks);
	return mistake;
}

static char *
add_settings(json_t *offer, const struct strv *found)
{
	char *mistake = read_either(
	    offer, found, ARGV("toyon.json", ".toyon/settings.json"));

	if (mistake != NULL)
		return mistake;
	return read_either(offer, found,
	    ARGV("toyon.local.json", ".toyon/settings.local.json"));
}

static void
add_findings(json_t *offer, const struct strv *found)
{
	FINDINGS_FOREACH(f, found) {
		if (strcmp(f[0], FOUND_COPY) == 0 ||
		    strcmp(f[0], FOUND_DEPENDENCIES) == 0)
			json_array_append_new(
			    json_object_get(offer, f[0]), json_text(f[1]));
		else if (strcmp(f[0], FOUND_TOKEN) == 0)
			json_object_set_new(json_object_get(offer, "tokens"),
			    f[1], json_text(f[2]));
	}
}

static char *
check_whole(const json_t *offer)
{
	struct settings settings = { 0 };
	unsigned port = (unsigned)home_port();
	char *mistake = NULL;

	if (json_dumpb(offer, NULL, 0, JSON_COMPACT) > OFFER_MAX)
		return xasprintf(
		    "the project's settings come to more than %zu KB, "
		    "which is too much to show; shorten them",
		    OFFER_MAX / KB);

	settings_from_json(&settings, json_object_get(offer, "settings"));
	STRV_FOREACH(rule, &settings.allow.of[RULE_HOST])
		if (mistake == NULL && port != 80 && port != 443 &&
		    host_rule_covers(rule, "localhost", port))
			mistake = xasprintf(
			    "\"allow.hosts\" has %s, which is Toyon's "
			    "own API; take it out of the settings",
			    rule);
	settings_free(&settings);
	return mistake;
}

/* Moves the paths out of the settings, to come back once they are resolved. */
static json_t *
take_paths(json_t *offer)
{
	json_t *allow = json_object_get(
	    json_object_get(offer, "settings"), "allow");
	json_t *paths = json_array(), *list, *path;
	size_t i;

	for (int kind = RULE_READ; kind <= RULE_SOCKET; kind++) {
		list = json_object_get(allow, settings_allow_key(kind));
		json_array_foreach(list, i, path)
			json_array_append_new(
			    paths, json_pack("[iO]", kind, path));
		json_array_clear(list);
	}
	return paths;
}

enum step
offer_compose(struct task *t)
{
	json_t *offer = json_pack("{s[] s{} s[] s[] s[] s{} s{} s[]}", "files",
	    "settings", "agents", "copy", "dependencies", "hosts", "tokens",
	    "remarks");
	char *mistake;

	json_object_set_new(t->args, "offer", offer);
	add_findings(offer, &t->results);
	if ((mistake = add_settings(offer, &t->results)) == NULL)
		mistake = check_whole(offer);
	if (mistake != NULL) {
		task_fail(t, 409, "%s", mistake);
		free(mistake);
		return STEP_END;
	}

	json_object_set_new(t->args, "paths", take_paths(offer));
	t->mark = false;
	return STEP_NEXT;
}

/* A path that only some of a team's machines have is no reason to stop. */
static void
take_resolved(struct task *t, enum rule_kind kind)
{
	json_t *offer = json_object_get(t->args, "offer");
	json_t *allow = json_object_get(
	    json_object_get(offer, "settings"), "allow");

	if (t->error != NULL)
		remark(offer, t->error);
	else
		json_array_append_new(
		    json_object_get(allow, settings_allow_key(kind)),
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
	next = ask(t, "rule", ARGV(rule_kind_name(kind), path));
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
	return json_object_get(
		   json_object_get(json_object_get(offer, "settings"), "allow"),
		   "hosts") == NULL;
}
