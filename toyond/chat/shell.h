/* Finding the simple commands in a shell's input, without running any of it. */

#ifndef TOYOND_CHAT_SHELL_H
#define TOYOND_CHAT_SHELL_H

#include "lib/strv.h"

/* Is lent a command's words, unquoted and without its redirections. */
typedef void shell_visit_fn(const struct strv *words, void *arg);

/*
 * Visits each command, those in substitutions too.  Nothing is expanded.
 * Returns false if the text nests too deeply to be read.
 */
bool shell_commands(const char *text, shell_visit_fn *, void *arg);

#endif
