/* A profile: all that is peculiar to one built-in agent. */

#ifndef TOYOND_AGENTS_PROFILE_H
#define TOYOND_AGENTS_PROFILE_H

#include "lib/json.h"
#include "lib/proto.h"

/* How one process of an agent is started. */
struct launch {
	enum mode mode;

	/* The repository's hooks, plugins, MCP servers and rules may load. */
	bool trusted;

	char *instructions; /* Toyon's standing ones */
};

/* Each list ends in NULL. */
struct profile {
	const char *id;
	const char *name;
	const char *const *packages; /* NAME@VERSION */
	const char *const *hosts;

	/* Variables that it is given from the daemon's environment. */
	const char *const *credentials;
	const char *base_url;

	/* Adds what starts it, given the folder that holds node_modules. */
	void (*command)(const char *installed, struct strv *argv);

	/* Sets its variables, given the folder for its state. */
	void (*environment)(
	    const struct launch *, const char *state, struct strv *env);

	/* A new _meta for the request that opens a session. */
	json_t *(*session_meta)(const struct launch *);

	/* One of those two passes on the instructions, so no prompt need. */
	bool takes_instructions;

	/*
	 * What the user should be told of a notification that is not ACP's, or
	 * NULL.  The caller frees.
	 */
	char *(*remark)(const char *method, const json_t *params);

	/* The value of its "mode" option under which it asks for everything. */
	const char *asking_mode;
};

extern const struct profile claude_profile;

/* All of them, ending in NULL. */
extern const struct profile *const profiles[];

/* NULL if no such agent is built in. */
const struct profile *profile_find(const char *id);

/* Adds what runs an adapter's script on the bun that is installed with it. */
void profile_run_script(
    const char *installed, const char *script, struct strv *argv);

/* Adapters want a newer Node than many machines have, so they bring bun. */
#define BUN_PACKAGE "@oven/bun-" BUN_SYSTEM "-" BUN_CPU
#define BUN_PINNED BUN_PACKAGE "@1.5.0"

#ifdef __APPLE__
#define BUN_SYSTEM "darwin"
#else
#define BUN_SYSTEM "linux"
#endif

#ifdef __aarch64__
#define BUN_CPU "aarch64"
#else
#define BUN_CPU "x64"
#endif

#endif
