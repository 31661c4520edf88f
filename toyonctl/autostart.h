/* The user's service, which starts the daemon at login. */

#ifndef TOYONCTL_AUTOSTART_H
#define TOYONCTL_AUTOSTART_H

#include <stdbool.h>

/* Stops the daemon too.  Returns the file written, which the caller frees. */
char *autostart_install(void);

/* Stops the daemon too.  Returns false if this TOYON_HOME has no service. */
bool autostart_remove(void);

#endif
