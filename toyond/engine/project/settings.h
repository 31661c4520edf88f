/* A project's settings, as toyon.json(5) has them. */

#ifndef ENGINE_SETTINGS_H
#define ENGINE_SETTINGS_H

#include "toyond/engine/walls/rules.h"

/* A line for sh -c.  It is the user's own, so it is meant for a shell. */
struct setting_command {
	char *name; /* of a run entry; otherwise NULL */
	char *cmd;
	bool unsandboxed; /* it runs from the main checkout, with no walls */
	bool restarts;	  /* whenever its worktree's files change */
};

struct setting_commands {
	struct setting_command *list;
	size_t count;
};

enum land_route {
	ROUTE_MERGE,
	ROUTE_PUSH,
	ROUTE_PR
};

enum land_method {
	METHOD_MERGE,
	METHOD_SQUASH,
	METHOD_REBASE
};

/* Their names, in that order, and then NULL. */
extern const char *const settings_routes[], *const settings_methods[];

/* { 0 } is a project with nothing to run. */
struct settings {
	struct strv setup;
	struct strv teardown;
	struct strv env; /* NAME=value, before $VARIABLES are put in */
	struct setting_commands run;
	char *preview; /* the name of a run entry; NULL only if there is none */
	char *check;   /* or NULL */
	enum land_route route;
	enum land_method method;
	struct setting_commands after_land;
	struct rules allow;
};

/* A file of settings, for naming the place of a mistake. */
struct settings_file {
	const char *name;
	const char *text;
};

/*
 * Checks a file, and lays it over plain: an object with the same keys, in which
 * each value has just one form.  Returns NULL, or the mistake, which the caller
 * frees.  Keys that mean nothing here are added to remarks.
 */
char *settings_read(json_t *plain, const struct settings_file *,
    struct strv *remarks);

/* Fills empty settings from such an object, or from NULL. */
void settings_from_json(struct settings *, const json_t *plain);

/* The key under "allow" for a kind of rule, or NULL if it has none. */
const char *settings_allow_key(enum rule_kind);

/* Adds NAME=value for each of env, with what the list has put in for $NAMEs. */
void settings_add_env(const struct settings *, struct strv *env);

/* The virtual environment that setup makes at the top, or NULL. */
const char *settings_venv(const struct settings *);

/* Leaves { 0 }. */
void settings_free(struct settings *);

#endif
