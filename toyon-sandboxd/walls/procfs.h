/*
 * A sandbox that runs as root owns the kernel's files in /proc: it could read
 * the private ones, and change any one's mode for the whole machine.
 */

#ifndef SANDBOXD_WALLS_PROCFS_H
#define SANDBOXD_WALLS_PROCFS_H

#include "lib/buf.h"

/* The descriptors that tie bubblewrap and the worker to the guard. */
struct procfs_ties {
	int info;  /* for --info-fd */
	int block; /* for --block-fd */
	int plan;  /* for the worker's PLAN_FD */
};

/*
 * Starts a process that waits for bubblewrap to mount /proc, seals the private
 * files, makes the rest read-only, and only then gives the worker its plan.
 * Bubblewrap could make those mounts, but takes a millisecond over each.
 */
struct procfs_ties procfs_guard(const struct buf *plan);

#endif
