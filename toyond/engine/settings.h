/* A project's settings, as toyon.json(5) has them. */

#ifndef ENGINE_SETTINGS_H
#define ENGINE_SETTINGS_H

#include "toyond/engine/rules.h"

/* A line for sh -c.  It is the user's own, so it is meant for a shell. */
struct setting_command {
	char *name; /* of a run entry; otherwise NULL */
	char *cmd;
	bool unsandboxed; /* it runs from the main checkout, with no walls */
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

#endif
