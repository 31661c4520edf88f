/* A pull request, for a person to read. */

#ifndef TOYONCTL_PULL_H
#define TOYONCTL_PULL_H

#include "lib/json.h"

void pull_show(json_t *);

#endif
