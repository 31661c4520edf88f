/* What macOS tells of processes, in the place of /proc. */

#ifndef LIB_LIBPROC_H
#define LIB_LIBPROC_H

#include <sys/proc_info.h>

#include <libproc.h>
#include <stdbool.h>

/* Every process but this one, and then 0.  The caller frees. */
pid_t *libproc_others(void);

/* False if it has exited, or is not ours to ask about. */
bool libproc_describe(pid_t, struct proc_bsdshortinfo *);

/* NULL in those cases.  The caller frees. */
struct proc_fdinfo *libproc_descriptors(pid_t, size_t *count);

/* Signals each other process that is chosen.  Returns how many there were. */
size_t libproc_signal(bool (*chosen)(pid_t), int signal);

/* Kills them, and what they start meanwhile, until none is left. */
void libproc_kill(bool (*chosen)(pid_t));

/*
 * Leaves a process, which is nobody's child and holds no descriptor, to call
 * act once this one or the other has exited.  Returns false on failure.
 */
bool libproc_after_exit(pid_t other, void (*act)(pid_t self, pid_t exited));

#endif
