/* The names of the permission modes. */

#include <string.h>

#include "lib/terms/mode.h"

static const char *const names[MODE_COUNT] = { "auto", "ask", "plan" };

const char *
mode_name(enum mode mode)
{
	return names[mode];
}

enum mode
mode_find(const char *name)
{
	enum mode mode = 0;

	while (mode < MODE_COUNT && strcmp(names[mode], name) != 0)
		mode++;
	return mode;
}
