/* Deleting what jobs have discarded. */

#ifndef ENGINE_SWEEP_H
#define ENGINE_SWEEP_H

/* Has it done with nobody waiting; once more, if a sweep is under way. */
void sweep_soon(void);

#endif
