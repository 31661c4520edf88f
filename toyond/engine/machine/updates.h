/* Learning of a newer version, every six hours.  Nothing is ever installed. */

#ifndef ENGINE_UPDATES_H
#define ENGINE_UPDATES_H

void updates_init(void);

/* Sets the timer or stops it, as the managed policy says. */
void updates_schedule(void);

/* A line for doctor, which the caller frees. */
char *updates_describe(void);

#endif
