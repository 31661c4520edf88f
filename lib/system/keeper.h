/*
 * A keeper stands above a command and outlives all that the command starts,
 * even what leaves its group or its parent.
 */

#ifndef LIB_KEEPER_H
#define LIB_KEEPER_H

/*
 * Returns in a new child, which is to execute the command.  When that exits, or
 * at SIGTERM, the caller's process asks the command's group to end, kills all
 * that is left after the grace, and exits as the command did.
 */
void keeper_fork(unsigned grace_ms);

#endif
