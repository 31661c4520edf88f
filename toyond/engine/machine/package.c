/* What this build is called on npm.  No other object depends on the name. */

#include "toyond/engine/machine/package.h"

const char package_name[] =
#include "package.inc"
    ;
