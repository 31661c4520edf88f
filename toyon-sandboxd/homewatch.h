/* Noticing that TOYON_HOME has been moved or deleted under the daemon. */

#ifndef SANDBOXD_HOMEWATCH_H
#define SANDBOXD_HOMEWATCH_H

#include <stdbool.h>

void homewatch_init(void);

/* Whether it is still there.  If not, the daemon has been told to stop. */
bool homewatch_check(void);

#endif
