/* All that runs for one worktree. */

#include <stdlib.h>
#include <string.h>

#include "lib/loop.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/site.h"
#include "toyon-sandboxd/watch.h"

struct waiter {
	LIST_ENTRY(waiter) entry;
	struct asker asker;
};

struct site_list sites;

bool
site_any(const struct site *site, bool (*is)(const struct sandbox *))
{
	for (int kind = 0; kind < SANDBOX_KINDS; kind++)
		if (is(&site->sandboxes[kind]))
			return true;
	return false;
}

static void
answer_waiters(struct site *site)
{
	struct waiter *waiter, *next;

	LIST_FOREACH_SAFE(waiter, &site->waiters, entry, next) {
		asker_done(waiter->asker, NULL);
		free(waiter);
	}
	LIST_INIT(&site->waiters);
}

static void
retire(struct site *site)
{
	if (network_exists(&site->network))
		chan_send_str(engine_line.chan, MSG_ASLEEP, 0, site->spec.id);

	answer_waiters(site);
	network_drop(site);
	watch_forget(site);
	LIST_REMOVE(site, entry);
	loop_free(&site->review);
	spec_free(&site->spec);
	free(site);
}

/* Takes whichever steps the site is ready for. */
static void
review(int fd, short what, void *arg)
{
	struct site *site = arg;

	if (site_any(site, sandbox_wanted))
		network_start(site);
	for (int kind = 0; kind < SANDBOX_KINDS; kind++)
		sandbox_advance(&site->sandboxes[kind]);

	if (!site_any(site, sandbox_stopping) &&
	    network_settled(&site->network))
		answer_waiters(site);

	if (site->jobs == 0 && !site_any(site, sandbox_exists) &&
	    !site_any(site, sandbox_wanted) && site->network.helper == NULL)
		retire(site);
}

void
site_changed(struct site *site)
{
	event_active(site->review, EV_TIMEOUT, 0);
}

struct site *
site_find(const char *id)
{
	struct site *site;

	LIST_FOREACH(site, &sites, entry)
		if (strcmp(site->spec.id, id) == 0)
			break;
	return site;
}

static struct site *
site_new(struct spec *spec)
{
	struct site *site = xcalloc(1, sizeof(*site));

	site->spec = *spec;
	site->review = loop_timer(review, site);
	for (int kind = 0; kind < SANDBOX_KINDS; kind++)
		sandbox_init(&site->sandboxes[kind], site, kind);
	LIST_INSERT_HEAD(&sites, site, entry);
	return site;
}

static void
site_revise(struct site *site, struct spec *spec)
{
	struct strv hosts = spec->hosts;

	for (int kind = 0; kind < SANDBOX_KINDS; kind++)
		if (!spec_same_walls(&site->spec, spec, kind))
			sandbox_stop(&site->sandboxes[kind]);

	spec->hosts = site->spec.hosts;
	site->spec.hosts = (struct strv){ 0 };
	spec_free(&site->spec);
	site->spec = *spec;
	site_set_hosts(site, &hosts);
}

struct site *
site_update(struct spec *spec)
{
	struct site *site = site_find(spec->id);

	if (site == NULL)
		site = site_new(spec);
	else
		site_revise(site, spec);

	*spec = (struct spec){ 0 };
	site_changed(site);
	return site;
}

void
site_set_hosts(struct site *site, struct strv *hosts)
{
	bool same = strv_equal(&site->spec.hosts, hosts);

	strv_free(&site->spec.hosts);
	site->spec.hosts = *hosts;
	*hosts = (struct strv){ 0 };
	if (!same)
		network_send_hosts(site);
}

void
site_stop(struct site *site)
{
	for (int kind = 0; kind < SANDBOX_KINDS; kind++)
		sandbox_stop(&site->sandboxes[kind]);
}

void
site_await(struct site *site, struct asker asker)
{
	struct waiter *waiter = xcalloc(1, sizeof(*waiter));

	waiter->asker = asker;
	LIST_INSERT_HEAD(&site->waiters, waiter, entry);
	site_changed(site);
}

void
site_refuse(struct site *site, const char *why)
{
	for (int kind = 0; kind < SANDBOX_KINDS; kind++)
		sandbox_refuse(&site->sandboxes[kind], why);
	site_stop(site);
}
