/* Repeatable chance, for the tests of properties.  SEED and STEPS change it. */

#ifndef UNIT_RANDOM_H
#define UNIT_RANDOM_H

#include <stdint.h>
#include <stdlib.h>

#include "lib/cdefs.h"

static inline uint64_t
random_setting(const char *name, uint64_t usual)
{
	const char *text = getenv(name);

	return text != NULL ? strtoull(text, NULL, 10) : usual;
}

/* Knuth's multiplier; only the high bits are any good. */
static inline unsigned
below(size_t limit)
{
	static uint64_t state;

	if (state == 0)
		state = random_setting("SEED", 1);
	state = state * 6364136223846793005U + 1442695040888963407U;
	return (unsigned)((state >> 33) % limit);
}

#define PICK(array) ((array)[below(nitems(array))])

#endif
