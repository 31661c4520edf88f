/* The probe's questions that each kernel answers in its own way. */

#ifndef SANDBOXD_PROBE_KERNEL_H
#define SANDBOXD_PROBE_KERNEL_H

#include <stdbool.h>

/* Whether a process with this name can be seen. */
bool kernel_shows_process(const char *name);

/*
 * Whether a system call gets past the filter: ptrace, keyctl, bpf, io_uring,
 * userfaultfd, perf, mount, TIOCSTI or vsock.  None is given anything to act
 * on.  On macOS it is the name of a Mach service, which is only looked up.
 */
bool kernel_takes_call(const char *name);

#endif
