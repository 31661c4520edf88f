/* The part of the plan that only Linux has. */

#include <sys/syscall.h>

#include <fcntl.h>
#include <unistd.h>

#include "lib/log.h"
#include "toyon-sandboxd/worker/plan.h"

void
plan_restrict(void)
{
	if (fcntl(PLAN_RULES_FD, F_GETFD) != -1 &&
	    syscall(SYS_landlock_restrict_self, PLAN_RULES_FD, 0) == -1)
		fatal("cannot apply the sandbox's Landlock rules");
}
