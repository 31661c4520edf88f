/*
 * The log.  Each call writes one line to standard error, which the parent
 * points at daemon.log.  Control characters are made visible, so no text can
 * forge a line.  Never pass a secret, or the content of a request.
 */

#ifndef LIB_LOG_H
#define LIB_LOG_H

#include <stdbool.h>

#include "lib/cdefs.h"

/* Lines start with name, which must last, and if stamped with the time. */
void log_init(const char *name, bool stamped);

/* Those without an x add the text of errno.  All leave errno as it was. */
void log_info(const char *, ...) PRINTF_LIKE(1, 2);
void log_warn(const char *, ...) PRINTF_LIKE(1, 2);
void log_warnx(const char *, ...) PRINTF_LIKE(1, 2);

/* Log, then exit 1. */
_Noreturn void fatal(const char *, ...) PRINTF_LIKE(1, 2);
_Noreturn void fatalx(const char *, ...) PRINTF_LIKE(1, 2);

#endif
