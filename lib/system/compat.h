/*
 * What Linux and libbsd have and macOS lacks or names otherwise.  The build for
 * macOS reads this before each source file, so none has to ask for it.
 */

#ifndef LIB_COMPAT_H
#define LIB_COMPAT_H

#include <stddef.h>

#define st_atim st_atimespec
#define st_ctim st_ctimespec
#define st_mtim st_mtimespec

#define timespeccmp(a, b, is)                                       \
	((a)->tv_sec == (b)->tv_sec ? (a)->tv_nsec is(b)->tv_nsec : \
				      (a)->tv_sec is(b)->tv_sec)

/* Under names of our own, in case a later macOS has them. */
#define closefrom compat_closefrom
#define memrchr compat_memrchr
#define reallocarray compat_reallocarray

void closefrom(int lowest);
void *memrchr(const void *, int byte, size_t len);
void *reallocarray(void *, size_t count, size_t size);

extern char **environ;

#endif
