/* Where a sandbox finds Toyon's programs on Linux: on a mount of their own. */

#include "lib/terms/home.h"
#include "lib/xmalloc.h"

char *
home_program_inside(const char *name)
{
	return xasprintf(SYSTEM_LIBEXEC "/%s", name);
}
