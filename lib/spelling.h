/* Telling what a mistyped word was meant to be. */

#ifndef LIB_SPELLING_H
#define LIB_SPELLING_H

#include <stddef.h>

/* How many letters were added, dropped, changed or swapped with the next. */
size_t spelling_slips(const char *typed, const char *word);

/* How many of those still leave a word of this length recognisable. */
size_t spelling_tolerance(const char *typed);

#endif
