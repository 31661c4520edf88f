/* What this build is called on npm. */

#ifndef ENGINE_PACKAGE_H
#define ENGINE_PACKAGE_H

/* make's NPM_PACKAGE; "" if there is none. */
extern const char package_name[];

#endif
