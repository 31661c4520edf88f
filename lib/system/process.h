/* A process's dealings with the system. */

#ifndef LIB_PROCESS_H
#define LIB_PROCESS_H

#include <sys/types.h>

/* The path of the running program.  The caller frees.  Fatal on failure. */
char *process_executable(void);

/* The name that ps shows.  The kernel keeps 15 bytes of it. */
void process_name(const char *);

/* Has this signal sent when parent dies; exits if it has already. */
void process_follow_parent(pid_t parent, int signal);

/*
 * As fork(2), for a process with a loop.  The child leads a session, has every
 * signal as usual, and is sent this one when its parent dies.
 */
pid_t process_fork(int signal);

/* Makes orphans among the descendants this process's children, if it can. */
void process_adopt_orphans(void);

/*
 * Where it cannot: kills the rest of the session that it leads, after a grace.
 */
void process_end_orphans(unsigned grace_ms);

/* Keeps the user's other processes out of this one's memory and descriptors. */
void process_forbid_tracing(void);

/* A descriptor that is readable once pid has exited, or -1 with errno set. */
int process_watch(pid_t pid);

/* Signals each child, the adopted ones too. */
void process_signal_children(int signal);

/* The same, but for those in that process group. */
void process_signal_strays(int signal, pid_t group);

/* Gives every signal its default action and blocks none. */
void process_reset_signals(void);

/* Bytes that have been allocated and not yet freed. */
size_t process_heap(void);

/* Has large blocks go back to the system as soon as they are freed. */
void process_keep_heap_small(void);

/* A shell's codes for a program that did not start. */
#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127

/* What a shell would give as $? for a status from waitpid. */
int process_exit_code(int status);

/* To follow that number in a message: "", or a remark in parentheses. */
const char *process_exit_remark(int code);

#endif
