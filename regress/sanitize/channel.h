/*
 * How a sanitizer's report leaves a process that can open no file and has lost
 * its standard error: as the arguments of a system call that no wall refuses.
 * The collector's seccomp filter, which every process of a test inherits, shows
 * it each call that bears the mark.
 */

#ifndef SANITIZE_CHANNEL_H
#define SANITIZE_CHANNEL_H

#include <sys/syscall.h>

#define CHANNEL_CALL SYS_getppid
#define CHANNEL_MARK 0x5a71712e /* the first argument */
#define CHANNEL_WORDS 5		/* the others: text, padded with NULs */

#endif
