/* The names of the permission modes. */

#include "lib/terms/mode.h"
#include "lib/text.h"

static const char *const names[MODE_COUNT] = { "auto", "ask", "plan" };

const char *
mode_name(enum mode mode)
{
	return names[mode];
}

enum mode
mode_find(const char *name)
{
	return text_index(name, names, MODE_COUNT);
}
