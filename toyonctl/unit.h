/*
 * Describing the daemon to a service manager.  The caller frees each text.  No
 * value may hold a control character.
 */

#ifndef TOYONCTL_UNIT_H
#define TOYONCTL_UNIT_H

#include "lib/buf.h"
#include "lib/strv.h"

#define UNIT_LABEL "dev.toyon.toyond"

/* For the toyond that is installed under prefix. */
char *unit_systemd(const char *prefix, const struct strv *env);
char *unit_launchd(const char *prefix, const struct strv *env);

/* Each adds the line that stands for NAME=value in such a text. */
typedef void unit_variable_fn(struct buf *, const char *entry);
unit_variable_fn unit_systemd_variable, unit_launchd_variable;

/* "TOYON_HOME=...", spelt the same way however the user spells it. */
char *unit_home(void);

/* Whether the file sets that. */
bool unit_serves(const char *path, unit_variable_fn *);

#endif
