/*
 * Linked in place of the engine's, this makes a build that has a name on npm.
 */

#include "toyond/engine/machine/package.h"

const char package_name[] = "@example/toyon";
