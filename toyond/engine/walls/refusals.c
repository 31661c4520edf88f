/* Connections that egress refused. */

#include <stdlib.h>
#include <string.h>

#include "lib/log.h"
#include "lib/terms/host.h"
#include "lib/terms/spec.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/machine/managed.h"
#include "toyond/engine/store.h"
#include "toyond/engine/walls/walls.h"
#include "toyond/engine/worktree/worktree.h"

#define KEPT_MAX 200
#define TOLD_MAX 20
#define BLAMED_MAX 3

struct refusal {
	char *host;
	unsigned port;
	unsigned count;
	bool told;
	int64_t last;
};

/* Telemetry and update checks, which ask again and again and harm no work. */
static const char *const quiet_hosts[] = {
	"telemetry.nextjs.org",
	"telemetry.astro.build",
	"telemetry.nuxt.com",
	"telemetry.vercel.com",
	"telemetry.go.dev",
	"analytics.gatsbyjs.com",
	"checkpoint.prisma.io",
	"scarf.sh",
	"*.scarf.sh",
	"statsig.anthropic.com",
	"*.datadoghq.com",
	"accounts.google.com",
	"android.clients.google.com",
	"clients2.google.com",
	"content-autofill.googleapis.com",
	"optimizationguide-pa.googleapis.com",
	"safebrowsingohttpgateway.googleapis.com",
	"update.googleapis.com",
	"*.gvt1.com",
	NULL,
};

static struct chan *egress;

bool
refusals_are_muted(const struct worktree *w, const char *host, unsigned port)
{
	struct strv rules = { 0 };
	bool quiet = false;

	strv_extend(&rules, quiet_hosts);
	walls_rules(w, RULE_MUTE, &rules);

	/* A rule that names no port mutes every port. */
	STRV_FOREACH(rule, &rules)
		quiet |= host_rule_covers(rule, host, port) ||
		    (strchr(rule, ':') == NULL &&
			host_rule_covers(rule, host, 443));
	strv_free(&rules);
	return quiet;
}

/* Finds or makes the entry, and moves it to the end.  The oldest makes room. */
static struct refusal *
remember(struct refusals *all, const char *host, unsigned port)
{
	struct refusal entry = { NULL, port };
	size_t i = 0;

	while (i < all->count &&
	    (all->list[i].port != port || strcmp(all->list[i].host, host) != 0))
		i++;

	if (i < all->count)
		entry = all->list[i];
	else if (all->count == KEPT_MAX)
		free(all->list[i = 0].host);
	else
		all->list = xreallocarray(all->list, ++all->count,
		    sizeof(entry));

	if (entry.host == NULL)
		entry.host = xstrdup(host);
	memmove(&all->list[i], &all->list[i + 1],
	    (all->count - i - 1) * sizeof(entry));
	all->list[all->count - 1] = entry;
	return &all->list[all->count - 1];
}

static char *
rule_for(const struct refusal *r)
{
	bool bare = strchr(r->host, ':') != NULL && *r->host != '[';

	return xasprintf(bare ? "[%s]:%u" : "%s:%u", r->host, r->port);
}

static void
tell(struct worktree *w, struct refusal *r, const char *why)
{
	char *target;

	if (r->told || w->refusals.told > TOLD_MAX ||
	    refusals_are_muted(w, r->host, r->port))
		return;

	if (w->refusals.told++ == TOLD_MAX) {
		chat_note(w,
		    "More hosts were refused; toyonctl walls %s lists them.",
		    w->id);
		return;
	}

	r->told = true;
	target = rule_for(r);
	chat_event(w, "refusal",
	    json_pack("{ss so so}", "what", "network", "target",
		json_text(target), "reason", json_text(why)));
	free(target);
}

void
refusals_add(struct worktree *w, const char *host, unsigned port,
    const char *why)
{
	struct refusal *r;

	if (w->removing)
		return;
	r = remember(&w->refusals, host, port);
	r->count++;
	r->last = store_now();
	events_stale("walls", w);
	tell(w, r, why);
}

static bool
handle_refused(void *arg, struct msg *m)
{
	const char *id = msg_get_id(m), *host = msg_get_str(m);
	struct worktree *w = worktree_by_id(id);
	unsigned port = msg_get_below(m, 65536);
	const char *why = msg_get_str(m);

	if (!msg_end(m))
		return false;

	/* An install, a login or an update check has no chat to say it in. */
	if (w == NULL && managed.of[POLICY_HOSTS].limited &&
	    !text_starts(id, SPEC_DOCTOR))
		log_info("%s was refused %s:%u: %s", id, host, port, why);
	if (w != NULL)
		refusals_add(w, host, port, why);
	return true;
}

static const struct msg_rule from_egress[] = {
	{ MSG_NET_REFUSED, MSG_NO_FD, handle_refused },
	{ MSG_NONE },
};

static void
egress_closed(void *arg)
{
	chan_free(&egress);
}

void
refusals_meet_egress(int sock)
{
	chan_free(&egress);
	egress = chan_new(sock, "egress", from_egress, egress_closed, NULL);
	managed_tell_egress();
}

void
refusals_tell_egress(struct msg *m)
{
	chan_send(egress, m);
}

void
refusals_renew(struct worktree *w)
{
	w->refusals.told = 0;
	for (size_t i = 0; i < w->refusals.count; i++)
		w->refusals.list[i].told = false;
}

void
refusals_blame(const struct worktree *w, int64_t since, struct buf *advice)
{
	size_t blamed = 0;

	for (size_t i = w->refusals.count; i-- > 0 && blamed < BLAMED_MAX;) {
		const struct refusal *r = &w->refusals.list[i];
		char *rule, *why;

		if (r->last < since || refusals_are_muted(w, r->host, r->port))
			continue;
		rule = rule_for(r);
		why = policy_forbids(&managed, POLICY_HOSTS, rule);
		buf_addf(advice, "\nThe sandbox refused a connection%s%s",
		    why != NULL ? ": " : ". To allow it: toyonctl allow host ",
		    why != NULL ? why : rule);
		free(rule);
		free(why);
		blamed++;
	}
}

json_t *
refusals_to_json(const struct worktree *w)
{
	json_t *rows = json_array();

	for (size_t i = 0; i < w->refusals.count; i++) {
		const struct refusal *r = &w->refusals.list[i];
		char *rule = rule_for(r);

		json_array_append_new(rows,
		    json_pack("{so si sI sb so}", "host", json_text(r->host),
			"port", (int)r->port, "count", (json_int_t)r->count,
			"quiet", refusals_are_muted(w, r->host, r->port),
			"remedy", remedy_of_connection(w, rule)));
		free(rule);
	}
	return rows;
}

void
refusals_forget(struct worktree *w)
{
	for (size_t i = 0; i < w->refusals.count; i++)
		free(w->refusals.list[i].host);
	free(w->refusals.list);
}
