/* Fetching the usual adapters before anyone asks for them. */

#ifndef ENGINE_PREFETCH_H
#define ENGINE_PREFETCH_H

/*
 * Tries each once in the life of a TOYON_HOME, soon after a start.  One that
 * fails is installed when it is first wanted.
 */
void prefetch_init(void);

#endif
