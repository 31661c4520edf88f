/*
 * The managed policy: its keys, what they may be set to, and what they allow.
 */

#include <stdlib.h>
#include <string.h>

#include "lib/terms/host.h"
#include "lib/terms/policy.h"
#include "lib/text.h"
#include "lib/xmalloc.h"

#define TAILNET ".ts.net"

enum type {
	BOOLEAN,
	IDS,
	HOSTS,
	REMOTE
};

static const struct {
	const char *name;
	enum type type;
	const char *refusal; /* what was asked for follows it */
} keys[POLICY_KEYS] = {
	[POLICY_AGENTS] = { "agents", IDS, "does not allow the agent " },
	[POLICY_HOSTS] = { "allowedHosts", HOSTS, "does not allow the host " },
	[POLICY_AUTO_MODE] = { "autoMode", BOOLEAN, "turns off auto mode" },
	[POLICY_PORT_80] = { "brandedListener", BOOLEAN, "turns off port 80" },
	[POLICY_CUSTOM_AGENTS] = { "customAgents", BOOLEAN,
	    "turns off custom agents such as " },
	[POLICY_DEPLOY] = { "deploy", BOOLEAN, "turns off deploy" },
	[POLICY_PLAN_SIGN_IN] = { "planSignIn", BOOLEAN,
	    "turns off signing in to a personal Claude plan" },
	[POLICY_REMOTE] = { "remote", REMOTE, "turns off remote access" },
	[POLICY_UNSANDBOXED] = { "unsandboxed", BOOLEAN,
	    "turns off commands with no sandbox" },
	[POLICY_UPDATES] = { "updates", BOOLEAN, "turns off update checks" },
};

static void
setting_free(struct policy_setting *s)
{
	free(s->file);
	strv_free(&s->only);
	*s = (struct policy_setting){ 0 };
}

void
policy_put(struct msg *m, const struct policy *p)
{
	msg_put_str(m, p->fault);
	for (size_t i = 0; i < POLICY_KEYS; i++) {
		msg_put_str(m, p->of[i].file);
		msg_put_bool(m, p->of[i].limited);
		msg_put_strv(m, &p->of[i].only);
	}
}

static char *
get_optional(struct msg *m)
{
	const char *text = msg_get_str(m);

	return *text != '\0' ? xstrdup(text) : NULL;
}

void
policy_get(struct msg *m, struct policy *p)
{
	*p = (struct policy){ .fault = get_optional(m) };
	for (size_t i = 0; i < POLICY_KEYS; i++) {
		p->of[i].file = get_optional(m);
		p->of[i].limited = msg_get_bool(m);
		msg_get_strv(m, &p->of[i].only);
	}
}

/* Each of these returns NULL, or how the value is wrong.  Caller frees. */

static char *
read_hosts(const json_t *value, struct strv *rules)
{
	struct strv given = { 0 };
	char *wrong = NULL, *rule;
	const char *why;

	if (!json_to_strv(value, &given))
		wrong = xstrdup("must be a list of strings");
	for (size_t i = 0; i < given.n && wrong == NULL; i++) {
		if ((rule = host_rule_clean(given.v[i], &why)) == NULL)
			wrong = xasprintf("has \"%s\": %s", given.v[i], why);
		else
			strv_add_once(rules, rule);
		free(rule);
	}
	strv_free(&given);
	return wrong;
}

static char *
read_remote(const char *word, struct policy_setting *s)
{
	if (word != NULL && strcmp(word, "any") == 0)
		s->limited = false;
	else if (word != NULL && strcmp(word, "tailscale") == 0)
		strv_add(&s->only, TAILNET);
	else if (word == NULL || strcmp(word, "off") != 0)
		return xstrdup("must be \"any\", \"tailscale\" or \"off\"");
	return NULL;
}

static char *
read_value(enum type type, const json_t *value, struct policy_setting *s)
{
	s->limited = !json_is_true(value);
	if (type == HOSTS)
		return read_hosts(value, &s->only);
	if (type == REMOTE)
		return read_remote(json_string_value(value), s);
	if (type == IDS && !json_to_strv(value, &s->only))
		return xstrdup("must be a list of strings");
	if (type == BOOLEAN && !json_is_boolean(value))
		return xstrdup("must be true or false");
	return NULL;
}

/* Adds what is in both the list and the one item. */
static void
add_common(enum type type, const struct strv *list, const char *item,
    struct strv *common)
{
	char *rule;

	STRV_FOREACH(listed, list) {
		if (strcmp(listed, item) == 0)
			strv_add_once(common, item);
		else if (type == HOSTS &&
		    (rule = host_rule_overlap(listed, item)) != NULL) {
			strv_add_once(common, rule);
			free(rule);
		}
	}
}

/* Where two files each take something away, both are named. */
static void
tighten(enum type type, struct policy_setting *s, const char *file,
    const struct policy_setting *more)
{
	struct strv common = { 0 };
	char *both;

	if (!s->limited && (more->limited || s->file == NULL)) {
		xstrset(&s->file, file);
		s->limited = more->limited;
		strv_extend(&s->only, strv_list(&more->only));
	} else if (more->limited) {
		STRV_FOREACH(item, &s->only)
			add_common(type, &more->only, item, &common);
		both = xasprintf("%s and %s", s->file, file);
		if (!strv_equal(&common, &s->only))
			xstrset(&s->file,
			    strv_equal(&common, &more->only) ? file : both);
		free(both);
		strv_free(&s->only);
		s->only = common;
	}
}

char *
policy_add(struct policy *p, const json_t *root, const char *file)
{
	char *fault = NULL, *wrong;

	if (!json_is_object(root))
		return xasprintf("%s must hold a JSON object", file);

	for (size_t i = 0; i < POLICY_KEYS && fault == NULL; i++) {
		const json_t *value = json_object_get(root, keys[i].name);
		struct policy_setting read = { 0 };

		if (value == NULL)
			continue;
		if ((wrong = read_value(keys[i].type, value, &read)) != NULL)
			fault = xasprintf("%s: \"%s\" %s", file, keys[i].name,
			    wrong);
		else
			tighten(keys[i].type, &p->of[i], file, &read);
		free(wrong);
		setting_free(&read);
	}
	return fault;
}

void
policy_close(struct policy *p, const char *file, const char *fault)
{
	policy_free(p);
	p->fault = xstrdup(fault);
	for (size_t i = 0; i < POLICY_KEYS; i++) {
		p->of[i].file = file != NULL ? xstrdup(file) : NULL;
		p->of[i].limited = true;
	}
}

void
policy_narrow_host(const struct policy *p, const char *rule, struct strv *left)
{
	if (p->of[POLICY_HOSTS].limited)
		add_common(HOSTS, &p->of[POLICY_HOSTS].only, rule, left);
	else
		strv_add_once(left, rule);
}

bool
policy_allows(const struct policy *p, enum policy_key key, const char *what)
{
	const struct policy_setting *s = &p->of[key];
	struct strv common = { 0 };
	bool some;

	if (!s->limited || s->only.n == 0)
		return !s->limited;
	if (keys[key].type == REMOTE)
		return text_ends(what, TAILNET);

	add_common(keys[key].type, &s->only, what, &common);
	some = common.n > 0;
	strv_free(&common);
	return some;
}

char *
policy_forbids(const struct policy *p, enum policy_key key, const char *what)
{
	const char *refusal = keys[key].refusal;

	if (policy_allows(p, key, what))
		return NULL;
	if (p->fault != NULL)
		return xasprintf("the managed policy turns this off until an "
				 "administrator mends it: %s",
		    p->fault);

	if (key == POLICY_REMOTE && p->of[key].only.n > 0)
		refusal = "allows remote access only by Tailscale, not as ";
	return xasprintf("the managed policy in %s %s%s; ask your "
			 "administrator",
	    p->of[key].file, refusal, text_ends(refusal, " ") ? what : "");
}

char *
policy_forbids_agent(const struct policy *p, const char *id, bool custom)
{
	char *why = custom ? policy_forbids(p, POLICY_CUSTOM_AGENTS, id) : NULL;

	return why != NULL ? why : policy_forbids(p, POLICY_AGENTS, id);
}

static json_t *
value_to_json(enum type type, const struct policy_setting *s)
{
	if (type == BOOLEAN)
		return json_boolean(!s->limited);
	if (type != REMOTE)
		return s->limited ? json_texts(&s->only) : json_null();
	if (!s->limited)
		return json_string("any");
	return json_string(s->only.n > 0 ? "tailscale" : "off");
}

json_t *
policy_to_json(const struct policy *p)
{
	json_t *rows = json_array();

	for (size_t i = 0; i < POLICY_KEYS; i++)
		json_array_append_new(rows,
		    json_pack("{ss so so so*}", "key", keys[i].name, "value",
			value_to_json(keys[i].type, &p->of[i]), "file",
			json_text(p->of[i].file), "problem",
			p->fault != NULL ? json_text(p->fault) : NULL));
	return rows;
}

void
policy_free(struct policy *p)
{
	free(p->fault);
	p->fault = NULL;
	for (size_t i = 0; i < POLICY_KEYS; i++)
		setting_free(&p->of[i]);
}
