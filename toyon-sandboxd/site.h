/*
 * A site is all that runs for one worktree: its network, its sandboxes and its
 * jobs.  It exists only while something does.
 */

#ifndef SANDBOXD_SITE_H
#define SANDBOXD_SITE_H

#include "lib/terms/spec.h"
#include "toyon-sandboxd/asker.h"
#include "toyon-sandboxd/network.h"
#include "toyon-sandboxd/sandbox.h"

struct waiter;

struct site {
	LIST_ENTRY(site) entry;
	struct spec spec; /* the latest */
	struct network network;
	struct sandbox sandboxes[SANDBOX_KINDS];
	unsigned jobs;
	LIST_HEAD(, waiter) waiters;
	struct event *review;
};

LIST_HEAD(site_list, site);
extern struct site_list sites;

struct site *site_find(const char *id);

/* Whether that holds for any of its sandboxes. */
bool site_any(const struct site *, bool (*)(const struct sandbox *));

/* Takes the spec, and puts it in force.  Makes the site if there is none. */
struct site *site_update(struct spec *);

/* Takes the list. */
void site_set_hosts(struct site *, struct strv *hosts);

/* Ends the sandboxes.  Doors that wait for one will get a new one. */
void site_stop(struct site *);

/* Answers when no sandbox is stopping, and the host rules are in force. */
void site_await(struct site *, struct asker);

/* Something has happened: see soon what is to be started, answered or freed. */
void site_changed(struct site *);

/* The site's sandboxes cannot be had: tells all who wait for a door. */
void site_refuse(struct site *, const char *why);

#endif
