/* What a worktree may reach. */

#include <stdlib.h>

#include "lib/path.h"
#include "lib/system/platform.h"
#include "lib/terms/spec.h"
#include "lib/xmalloc.h"
#include "toyond/engine/api/token.h"
#include "toyond/engine/chat/briefing.h"
#include "toyond/engine/login/login.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/walls/walls.h"
#include "toyond/engine/worktree/worktree.h"

#define FOR_PROJECT "allowed for the project"
#define BY_SETTINGS "approved with the project's settings"
#define FOR_WORKTREE "allowed for this worktree"

/* Hosts that only serve packages, unlike a forge or a cloud's storage. */
static const char *const registries[] = {
	"registry.npmjs.org",
	"registry.yarnpkg.com",
	"repo.yarnpkg.com",
	"jsr.io",
	"npm.jsr.io",
	"pypi.org",
	"files.pythonhosted.org",
	"crates.io",
	"index.crates.io",
	"static.crates.io",
	"proxy.golang.org",
	"sum.golang.org",
	"rubygems.org",
	"index.rubygems.org",
	"repo.maven.apache.org",
	"repo1.maven.org",
	"plugins.gradle.org",
	"plugins-artifacts.gradle.org",
	"repo.packagist.org",
	"repo.hex.pm",
	"api.nuget.org",
	NULL,
};

static void
add_public(struct strv *hosts)
{
	for (const char *const *host = registries; *host != NULL; host++)
		if (!strv_has(&survey.withheld, *host))
			strv_add(hosts, *host);
}

void
walls_registries(struct strv *hosts)
{
	add_public(hosts);
	STRV_FOREACH(mirror, &survey.mirrors)
		strv_add_once(hosts, mirror);
}

enum step
walls_require_npm(struct task *t)
{
	const char *some = registries[0];

	STRV_FOREACH(mirror, &survey.mirrors)
		if (policy_allows(&managed, POLICY_HOSTS, mirror))
			some = mirror;
	return managed_require(t, POLICY_HOSTS, some);
}

void
walls_rules(const struct worktree *w, enum rule_kind kind, struct strv *values)
{
	STRV_FOREACH(value, &w->project->rules.of[kind])
		strv_add_once(values, value);
	STRV_FOREACH(value, &w->project->settings.allow.of[kind])
		strv_add_once(values, value);
	STRV_FOREACH(value, &w->rules.of[kind])
		strv_add_once(values, value);
}

void
walls_env(const struct worktree *w, struct strv *env)
{
	struct strv names = { 0 };
	const char *value;

	walls_rules(w, RULE_ENV, &names);
	STRV_FOREACH(name, &names)
		if ((value = getenv(name)) != NULL && !token_is_in(value))
			strv_setenv(env, name, value);
	strv_free(&names);

	strv_setenv(env, "TOYON_WORKTREE", w->id);
	where_add_env(w, env);
	settings_add_env(&w->project->settings, env);
}

/* An agent that is unknown or forbidden opens nothing. */
static const struct agent *
agent_of(const struct worktree *w)
{
	static const struct agent none;
	const struct agent *agent = catalog_find(&survey.catalog, w->agent);
	char *why;

	if (agent == NULL)
		return &none;

	if ((why = policy_forbids_agent(&managed, agent->id, agent->custom)) !=
	    NULL)
		agent = &none;
	free(why);
	return agent;
}

static void
add_other_projects(const struct project *own, struct strv *folders)
{
	const struct project *p;

	TAILQ_FOREACH(p, &projects, entry) {
		if (p == own)
			continue;
		strv_add(folders, p->root);
		if (!path_within(p->gitdir, p->root))
			strv_add(folders, p->gitdir);
	}
}

static void
add_unsandboxed(const struct worktree *w, struct strv *hosts)
{
	if (policy_allows(&managed, POLICY_UNSANDBOXED, NULL))
		where_add_hosts(w->project, hosts);
}

void
walls_put_spec(struct msg *m, const struct worktree *w)
{
	const struct agent *agent = agent_of(w);
	struct spec spec = {
		.id = w->id,
		.project = w->project->id,
		.root = w->project->root,
		.gitdir = w->project->gitdir,
		.branch = w->branch,
		.base = w->base,
		.agent = w->agent,
		.no_login = login_is_barred(w->agent),
		.planning = w->mode == MODE_PLAN,
		.tokens = w->project->approval.tokens,
		.agent_read = agent->read,
	};

	add_other_projects(w->project, &spec.others);
	walls_rules(w, RULE_READ, &spec.read);
	walls_rules(w, RULE_WRITE, &spec.write);
	walls_rules(w, RULE_SOCKET, &spec.sockets);
	catalog_fittings(w->agent,
	    agent_running(w) ? w->run.launch.trusted : briefing_trusts(w),
	    &spec.fittings);
	walls_env(w, &spec.env);
	walls_registries(&spec.hosts);
	strv_extend(&spec.hosts, strv_list(&agent->hosts));
	walls_rules(w, RULE_HOST, &spec.hosts);
	add_unsandboxed(w, &spec.hosts);
	spec_put(m, &spec);

	strv_free(&spec.others);
	strv_free(&spec.read);
	strv_free(&spec.write);
	strv_free(&spec.sockets);
	strv_free(&spec.fittings);
	strv_free(&spec.env);
	strv_free(&spec.hosts);
}

static void
explain(json_t *rows, const char *key, const char *const *values,
    const char *why)
{
	for (; *values != NULL; values++)
		json_array_append_new(rows,
		    json_pack("{so ss}", key, json_text(*values), "why", why));
}

static json_t *
explain_rules(const struct worktree *w, enum rule_kind kind, const char *key)
{
	json_t *rows = json_array();

	explain(rows, key, strv_list(&w->rules.of[kind]), FOR_WORKTREE);
	explain(rows, key, strv_list(&w->project->rules.of[kind]), FOR_PROJECT);
	explain(rows, key, strv_list(&w->project->settings.allow.of[kind]),
	    BY_SETTINGS);
	return rows;
}

json_t *
walls_explain_hosts(const struct worktree *w)
{
	json_t *rows = explain_rules(w, RULE_HOST, "host");
	struct strv servers = { 0 }, open = { 0 };

	if (!PLATFORM_HAS_NAMESPACES) {
		json_array_clear(rows);
		explain(rows, "host", ARGV("*"), "macOS has no network wall");
		return rows;
	}

	add_unsandboxed(w, &servers);
	explain(rows, "host", strv_list(&servers),
	    "a server of the project's that has no sandbox");
	strv_free(&servers);
	explain(rows, "host", strv_list(&agent_of(w)->hosts),
	    "the agent's service");
	explain(rows, "host", strv_list(&survey.mirrors),
	    "a registry that this machine uses");
	add_public(&open);
	explain(rows, "host", strv_list(&open), "a package registry");
	strv_free(&open);
	return rows;
}

json_t *
walls_explain_env(const struct worktree *w)
{
	return explain_rules(w, RULE_ENV, "name");
}

static void
cap_host(json_t *row, json_t *open, json_t *barred)
{
	const char *rule = json_get_string(row, "host");
	char *why =
	    xasprintf("%s, as %s: the part that the managed policy allows",
		json_get_string(row, "why"), rule);
	struct strv left = { 0 };

	policy_narrow_host(&managed, rule, &left);
	if (strv_has(&left, rule))
		json_array_append(open, row);
	else if (left.n == 0)
		json_array_append(barred, row);
	else
		explain(open, "host", strv_list(&left), why);
	strv_free(&left);
	free(why);
}

void
walls_explain_policy(json_t *walls)
{
	json_t *open = json_array(), *barred = json_array(),
	       *fixed = json_array();
	json_t *settings = policy_to_json(&managed), *row;
	size_t i;

	json_array_foreach(json_object_get(walls, "hosts"), i, row)
		cap_host(row, open, barred);
	json_array_foreach(settings, i, row)
		if (managed.of[i].limited)
			json_array_append(fixed, row);

	json_object_set_new(walls, "hosts", open);
	json_object_set_new(walls, "barred", barred);
	json_object_set_new(walls, "policy", fixed);
	json_decref(settings);
}
