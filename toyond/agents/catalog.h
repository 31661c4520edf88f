/* The agents that there are: those built in, and those in agents.json. */

#ifndef TOYOND_AGENTS_CATALOG_H
#define TOYOND_AGENTS_CATALOG_H

#include "lib/strv.h"
#include "toyond/agents/profile.h"

#define CATALOG_DEFAULT_AGENT "claude"

struct agent {
	char *id;
	char *name;
	bool has_command; /* from agents.json, in place of any adapter */

	/* agents.json says what runs: by a command, arguments or a loader. */
	bool custom;

	struct strv packages; /* NAME@VERSION of its adapter, to install */
	struct strv hosts;    /* clean host rules, a base URL's among them */
	struct strv read;     /* clean paths */

	/* From agents.json.  catalog_command puts the whole together. */
	struct strv argv;
	struct strv env;
};

struct catalog {
	struct agent *agents;
	size_t count;
};

/*
 * Fills an empty catalog from the text of agents.json, which may be "".  Opens
 * no file.  Returns NULL, or a message that names the line or key at fault,
 * which the caller frees; the catalog then has the built-in agents alone.
 */
char *catalog_load(struct catalog *, const char *text, size_t len);

/* Gives a built-in agent this key in place of any other; url may be NULL. */
void catalog_sign_in(struct catalog *, const char *id, const char *key,
    const char *url);

const struct agent *catalog_find(const struct catalog *, const char *id);
void catalog_free(struct catalog *);

/*
 * Adds what starts the agent in a worktree's agent sandbox to both lists.  An
 * adapter loses the loaders that env had: they are the project's.
 */
void catalog_command(const struct agent *, const char *worktree,
    const struct launch *, struct strv *argv, struct strv *env);

/* The same for a built-in agent's own login, in the site of that name. */
void catalog_login_command(const struct agent *, const char *site,
    struct strv *argv, struct strv *env);

/* Adds the fittings of an agent's sandbox.  Only built-in agents have any. */
void catalog_fittings(const char *id, bool trusted, struct strv *);

#endif
