/* Where a sandbox finds Toyon's programs on macOS: where they are installed. */

#include "lib/terms/home.h"

char *
home_program_inside(const char *name)
{
	return home_program(name);
}
