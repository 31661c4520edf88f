/* What the files that guess a project's settings share. */

#ifndef ENGINE_GUESSING_H
#define ENGINE_GUESSING_H

#include "lib/json.h"
#include "lib/strv.h"

#define GUESS_SERVERS_MAX 8

/* Of two stacks that could give a server or a check, the earlier does. */
struct guess {
	const struct strv *found;
	json_t *setup, *run, *env;
	char *check;
	char *start;	      /* a server for want of any other */
	char *lint;	      /* a check for want of any tests */
	const char *activate; /* goes before a Procfile's commands */
};

bool guess_has(const struct guess *, const char *file);

/* Empty if there is no such file. */
const char *guess_text(const struct guess *, const char *file);

bool guess_mentions(const struct guess *, const char *file, const char *words);

/* Each command is the two strings, joined. */
void guess_set_up(struct guess *, const char *prefix, const char *command);
void guess_serve(struct guess *, const char *prefix, const char *command);
void guess_check(struct guess *, const char *prefix, const char *command);

void guess_node(struct guess *);
void guess_python(struct guess *);

#endif
