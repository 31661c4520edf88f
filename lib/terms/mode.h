/* The names of the permission modes. */

#ifndef LIB_MODE_H
#define LIB_MODE_H

#include "lib/ipc/proto.h"

const char *mode_name(enum mode);

/* MODE_COUNT if there is no such mode. */
enum mode mode_find(const char *name);

#endif
