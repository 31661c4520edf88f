/* Versions as npm has them: 1.2.3, perhaps with -PRERELEASE or +BUILD. */

#ifndef LIB_VERSION_H
#define LIB_VERSION_H

#include <stdbool.h>

/* Such a text is safe to show anywhere. */
bool version_is_valid(const char *);

/* False unless both are valid.  Two prereleases of one version are alike. */
bool version_is_newer(const char *version, const char *than);

#endif
