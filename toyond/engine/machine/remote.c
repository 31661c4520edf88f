/* Remote access: the user's choice, the policy's leave, and the eight ports. */

#include <stdlib.h>
#include <string.h>

#include "lib/xmalloc.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/events.h"
#include "toyond/engine/machine/managed.h"
#include "toyond/engine/machine/remote.h"
#include "toyond/engine/store.h"
#include "toyond/engine/worktree/worktree.h"

#define KIND "remote"
#define RECORD "access"

struct choice {
	enum remote_form form;
	char name[REMOTE_NAME_MAX + 1];
	char *tailscale;
};

static struct choice chosen;
static struct remote in_force;

/* Stored, so that a restart leaves each worktree its origin. */
static struct loan {
	char worktree[STORE_ID_LEN + 1];
	uint64_t used; /* a place in the order of uses */
} loans[REMOTE_PORTS];
static uint64_t uses;

static const char *const forms[REMOTE_FORMS] = { NULL, "subdomains", "ports" };

static const char *
load(const char *id, json_t *record)
{
	static const struct json_shape shapes[] = { { "name", JSON_STRING },
		{ "ports", JSON_TRUE }, { "tailscale", JSON_STRING },
		{ "loans", JSON_ARRAY }, { NULL } };
	const char *name = json_get_string(record, "name"), *worktree;
	char *clean = NULL;

	if (!json_has_shape(record, shapes))
		return "a field is damaged";
	if (name != NULL && (clean = remote_clean_name(name)) == NULL)
		return "its name is not one that can be remote";
	if (clean != NULL) {
		strlcpy(chosen.name, clean, sizeof(chosen.name));
		chosen.form = json_get_flag(record, "ports") ?
		    REMOTE_ON_PORTS :
		    REMOTE_SUBDOMAINS;
	}
	xstrset(&chosen.tailscale, json_get_string(record, "tailscale"));

	for (size_t i = 0; i < REMOTE_PORTS; i++) {
		worktree =
		    json_string_value(json_array_get(json_object_get(record,
							 "loans"),
			i));
		if (worktree != NULL && worktree_by_id(worktree) != NULL)
			strlcpy(loans[i].worktree, worktree,
			    sizeof(loans[i].worktree));
	}
	free(clean);
	return NULL;
}

void
remote_load(void)
{
	store_load(KIND, load);
}

static const char *
save(const struct choice *c)
{
	json_t *ids = json_array();

	for (size_t i = 0; i < REMOTE_PORTS; i++)
		json_array_append_new(ids, json_string(loans[i].worktree));
	return store_save(KIND, RECORD,
	    json_pack("{ss? sb ss? so}", "name",
		c->form != REMOTE_OFF ? c->name : NULL, "ports",
		c->form == REMOTE_ON_PORTS, "tailscale", c->tailscale, "loans",
		ids));
}

const char *
remote_choose(const char *name, enum remote_form form, const char *tailscale)
{
	struct choice fresh = { form };
	const char *why;

	strlcpy(fresh.name, name, sizeof(fresh.name));
	xstrset(&fresh.tailscale, tailscale);
	if ((why = save(&fresh)) != NULL) {
		free(fresh.tailscale);
		return why;
	}

	free(chosen.tailscale);
	chosen = fresh;
	remote_enforce();
	return NULL;
}

const struct remote *
remote_in_force(void)
{
	return &in_force;
}

/* The name of the preview that has the port, to be freed, or NULL. */
static char *
borrower(const struct loan *loan)
{
	const struct worktree *w = worktree_by_id(loan->worktree);

	return w != NULL ? where_preview_name(w) : NULL;
}

void
remote_enforce(void)
{
	struct msg m = msg_new(MSG_REMOTE, 0);
	struct remote before = in_force;
	char *name;

	in_force = (struct remote){ 0 };
	if (policy_allows(&managed, POLICY_REMOTE, chosen.name)) {
		in_force.form = chosen.form;
		strlcpy(in_force.name, chosen.name, sizeof(in_force.name));
	}
	for (size_t i = 0; i < REMOTE_PORTS; i++)
		if (in_force.form == REMOTE_ON_PORTS &&
		    (name = borrower(&loans[i])) != NULL) {
			strlcpy(in_force.lent[i], name,
			    sizeof(in_force.lent[i]));
			free(name);
		}

	remote_put(&m, &in_force);
	client_tell_front(&m);
	if (before.form != in_force.form ||
	    strcmp(before.name, in_force.name) != 0)
		events_stale("remote", NULL);
	events_look();
}

static struct loan *
loan_of(const struct worktree *w)
{
	for (size_t i = 0; i < REMOTE_PORTS; i++)
		if (strcmp(loans[i].worktree, w->id) == 0)
			return &loans[i];
	return NULL;
}

/* One never lent, or else one whose preview is gone, or else the stalest. */
static struct loan *
least_missed(void)
{
	struct loan *best = NULL;
	uint64_t lowest = UINT64_MAX;

	for (struct loan *l = loans; l < loans + REMOTE_PORTS; l++) {
		char *name = borrower(l);
		uint64_t rank = name != NULL ? 2 + l->used :
					       l->worktree[0] != '\0';

		free(name);
		if (rank < lowest) {
			best = l;
			lowest = rank;
		}
	}
	return best;
}

void
remote_touch(const struct worktree *w)
{
	struct loan *loan = loan_of(w);

	if (loan != NULL)
		loan->used = ++uses;
}

void
remote_lend(struct worktree *w)
{
	char *name = in_force.form == REMOTE_ON_PORTS ? where_preview_name(w) :
							NULL;
	struct loan *loan;

	if (name == NULL)
		return;
	free(name);

	if (loan_of(w) == NULL) {
		loan = least_missed();
		strlcpy(loan->worktree, w->id, sizeof(loan->worktree));

		/* If this fails, a restart undoes the loan, and no more. */
		save(&chosen);
	}
	remote_touch(w);
	remote_enforce();
}

char *
remote_url(const struct worktree *w, const struct setting_command *entry)
{
	char *name, *url = NULL;

	if (entry->unsandboxed || w->phase > PHASE_READY)
		return NULL;

	name = where_name(w, entry);
	if (in_force.form == REMOTE_SUBDOMAINS)
		url = xasprintf("https://%s.%s", name, in_force.name);
	for (int i = 0; i < REMOTE_PORTS && url == NULL; i++)
		if (strcmp(in_force.lent[i], name) == 0)
			url = xasprintf("https://%s:%d", in_force.name,
			    REMOTE_FIRST_PORT + i);
	free(name);
	return url;
}

char *
remote_preview(const struct worktree *w)
{
	const struct setting_command *entry = where_entry(w->project,
	    w->project->settings.preview);

	return entry != NULL ? remote_url(w, entry) : NULL;
}

/* Why the choice is not in force, to be freed, or NULL. */
static char *
forbidden(void)
{
	return chosen.form != REMOTE_OFF ?
	    policy_forbids(&managed, POLICY_REMOTE, chosen.name) :
	    NULL;
}

json_t *
remote_to_json(void)
{
	bool on = in_force.form != REMOTE_OFF;
	char *why = forbidden();
	json_t *value = json_pack("{ss? ss? so ss? so}", "name",
	    on ? in_force.name : NULL, "form", forms[in_force.form], "url",
	    on ? json_sprintf("https://%s", in_force.name) : json_null(),
	    "tailscale", chosen.tailscale, "forbidden", json_text(why));

	free(why);
	return value;
}

bool
remote_check(char **detail)
{
	char *why = forbidden();
	bool fine = why == NULL;

	if (!fine)
		*detail = xasprintf("%s is shut out, since %s, or run toyonctl "
				    "remote off",
		    chosen.name, why);
	else if (chosen.form == REMOTE_OFF)
		*detail = xstrdup("off: only this machine reaches Toyon");
	else
		*detail = xasprintf("https://%s, through %s, with previews on "
				    "%s",
		    chosen.name,
		    chosen.tailscale != NULL ? "Tailscale" : "your proxy",
		    forms[chosen.form]);
	free(why);
	return fine;
}
