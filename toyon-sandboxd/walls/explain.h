/* Which fix goes with which failure to build a sandbox. */

#ifndef SANDBOXD_WALLS_EXPLAIN_H
#define SANDBOXD_WALLS_EXPLAIN_H

#include <stdbool.h>

/* The settings that make the kernel say no more than "not permitted". */
struct explain_machine {
	bool no_user_clone;
	bool apparmor_restricts;
	bool filtered; /* by seccomp */
};

/* What the user should do, which the caller frees; NULL if that is unknown. */
char *explain_fix(const char *said, struct explain_machine);

#endif
