/* Property lists, in which macOS keeps managed preferences. */

#ifndef TOYON_POLICYD_PLIST_H
#define TOYON_POLICYD_PLIST_H

#include "lib/json.h"

/*
 * As json_load_written, for a dictionary in XML or binary.  What no key of the
 * policy can hold, such as a number or a date, becomes a null.
 */
json_t *plist_load(const char *text, size_t len, const char *name,
    char **error);

#endif
