/* A profile: all that is peculiar to one built-in agent. */

#ifndef TOYOND_AGENTS_PROFILE_H
#define TOYOND_AGENTS_PROFILE_H

#include "lib/ipc/proto.h"
#include "lib/json.h"
#include "lib/system/platform.h"
#include "lib/terms/fitting.h"

/* How one process of an agent is started. */
struct launch {
	enum mode mode;

	/* The repository's hooks, plugins, MCP servers and rules may load. */
	bool trusted;

	char *instructions; /* Toyon's standing ones */
};

/* The folders that a profile's words are made from. */
struct places {
	char *installed; /* holds node_modules */
	char *login;	 /* shared by all worktrees */
	char *state;
	char *files; /* the worktree */
};

/* Each list ends in NULL.  session_meta and remark may be NULL. */
struct profile {
	const char *id;
	const char *name;
	const char *const *packages; /* NAME@VERSION */
	bool prefetched;	     /* at the first start */
	const char *const *hosts;    /* its login's among them */

	/*
	 * Variables that it is given from the daemon's environment.  A stored
	 * key goes in the first; a gateway's in gateway_token, if there is one.
	 */
	const char *const *credentials;
	const char *base_url;
	const char *gateway_token;

	/*
	 * If its own login can be to a personal plan that a policy may forbid:
	 * how that plan's tokens begin, and the variables that are for them.
	 */
	const char *plan_token;
	const char *plan_variables;

	/* How its own loaders begin, if it has any; see profile_is_loader. */
	const char *const *loaders;

	/* Its only sign of a missing login is that it offers no model. */
	bool models_need_login;

	/* The variable, if any, that holds its settings as a JSON object. */
	const char *settings;

	/* Each ends in { 0 }.  The second, if any, is added unless trusted. */
	const struct fitting *fittings;
	const struct fitting *wary_fittings;

	/* These add what starts it, and what starts its own login. */
	void (*command)(const struct places *, struct strv *argv);
	void (*login)(const struct places *, struct strv *argv);
	unsigned login_port; /* to which the browser comes back, or 0 */

	/* Sets its variables, over those of agents.json and of its key. */
	void (*environment)(const struct launch *, const struct places *,
	    struct strv *env);

	/* A new _meta for the request that opens a session. */
	json_t *(*session_meta)(const struct launch *);

	/* One of those two passes on the instructions, so no prompt need. */
	bool takes_instructions;

	/*
	 * What the user should be told of a notification that is not ACP's, or
	 * NULL.  The caller frees.
	 */
	char *(*remark)(const char *method, const json_t *params);

	/* If set, Toyon's MCP server is offered under this name as well. */
	const char *spare_server;

	/* The value of its "mode" option under which it asks for everything. */
	const char *asking_mode;

	/* The option and the value that make it plan, if it has such. */
	const char *planning[2];
};

extern const struct profile claude_profile, codex_profile, opencode_profile;

/* All of them, ending in NULL. */
extern const struct profile *const profiles[];

/* NULL if no such agent is built in. */
const struct profile *profile_find(const char *id);

/* Takes out each variable that would sign it in to a personal plan. */
void profile_drop_plan(const struct profile *, struct strv *env);

/* Whether NAME=value would replace its program, or load code into that. */
bool profile_is_loader(const struct profile *, const char *variable);

/* Takes out each of those. */
void profile_drop_loaders(const struct profile *, struct strv *env);

/* Adds what runs an adapter's script on the bun that is installed with it. */
void profile_run_script(const char *installed, const char *script,
    struct strv *argv);

/*
 * Sets a variable of JSON settings to the defaults, with what it held over
 * them, and the fixed ones over that.  Frees both.
 */
void profile_configure(struct strv *env, const char *name, json_t *defaults,
    json_t *fixed);

/* Adapters want a newer Node than many machines have, so they bring bun. */
#define BUN_PACKAGE "@oven/bun-" PLATFORM_SYSTEM "-" BUN_CPU
#define BUN_PINNED BUN_PACKAGE "@1.5.0"

#ifdef __aarch64__
#define BUN_CPU "aarch64"
#else
#define BUN_CPU "x64"
#endif

#endif
