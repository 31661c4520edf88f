/* Seatbelt itself, on macOS.  A process can wear one profile, for good. */

#ifndef LIB_SEATBELT_H
#define LIB_SEATBELT_H

#include <sys/types.h>

#include "lib/system/profile.h"

/* Binds this process and all that it starts.  Failure is fatal. */
void seatbelt_apply(const struct profile *);

/* Whether a process wears a profile; false too if that cannot be learnt. */
bool seatbelt_binds(pid_t);

/* Whether its profile allows it the Mach service yes, and refuses it no. */
bool seatbelt_tells_apart(pid_t, const char *yes, const char *no);

/* TMPDIR, or the folder that macOS keeps for the user's temporary files. */
const char *seatbelt_temp_folder(void);

#endif
