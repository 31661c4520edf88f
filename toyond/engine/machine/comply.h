/* Bringing the worktrees into line with the managed policy. */

#ifndef ENGINE_COMPLY_H
#define ENGINE_COMPLY_H

/* Modes and agents at once; sandboxes and servers by a task that follows. */
void comply_all(void);

#endif
