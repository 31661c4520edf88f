/*
 * What a job found in a project for the engine to judge: a list in which each
 * three strings are a kind, a name and a text.  Paths start at the project's
 * top.
 */

#ifndef LIB_FINDINGS_H
#define LIB_FINDINGS_H

#include "lib/strv.h"

/* clang-format off */
/*					name		text */
#define FOUND_FILE	"file"	/*	a path		its text, or "" if it only
				 *			matters that it is there */
#define FOUND_FAULT	"fault"	/*	a path		why it cannot be read */
#define FOUND_ENV	"env"	/*	an env file	its text */
#define FOUND_COPY	"copy"	/*	what .worktreeinclude names, or an env file,
				 *	that git does not track */
#define FOUND_DEPENDENCIES "dependencies" /* a folder of them */
#define FOUND_LEFT	"left"	/*	one of those	why it is not copied */
#define FOUND_HOST	"host"	/*	a host rule	the file that names it */
#define FOUND_TOKEN	"token"	/*	as in a spec	the file that has it */
#define FOUND_AGENT	"agent"	/*	agents' settings, as committed; their text */
#define FOUND_PLUGIN	"plugin" /*	code for agents	its object's id */
/* clang-format on */

/* The files of settings.  Of each list, the first that is there counts. */
#define SETTINGS_FOLDER ".toyon"
#define SETTINGS_SHARED ARGV("toyon.json", SETTINGS_FOLDER "/settings.json")
#define SETTINGS_LOCAL \
	ARGV("toyon.local.json", SETTINGS_FOLDER "/settings.local.json")

/* Where projects in Python list what only their developers need. */
#define PYTHON_DEV_REQUIREMENTS                              \
	ARGV("requirements-dev.txt", "dev-requirements.txt", \
	    "requirements/dev.txt", "requirements/local.txt")

/* The name under which the module that manage.py names is found. */
#define DJANGO_SETTINGS "Django's settings"

/* Of those that are copied. */
#define FINDINGS_PATHS_MAX 1024

/* Declares f, and points it at each finding's three strings in turn. */
#define FINDINGS_FOREACH(f, list)        \
	for (char *const *f = (list)->v; \
	     (f) != NULL && (f) + 3 <= (list)->v + (list)->n; (f) += 3)

void findings_add(struct strv *, const char *kind, const char *name,
    const char *text);

/* The text, which the list keeps, or NULL if there is no such finding. */
const char *findings_get(const struct strv *, const char *kind,
    const char *name);

#endif
