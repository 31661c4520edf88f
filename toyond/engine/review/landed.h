/* What follows a landing. */

#ifndef ENGINE_LANDED_H
#define ENGINE_LANDED_H

#include "toyond/engine/task.h"

/* Follows a job "publish" that has succeeded, and goes on to the reply. */
step_fn landed_announce;

#endif
