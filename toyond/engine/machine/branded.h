/* Port 80, which makes Toyon's address http://toyon.localhost. */

#ifndef ENGINE_BRANDED_H
#define ENGINE_BRANDED_H

#include "toyond/engine/task.h"

/* Has the front listen there or stop, as the managed policy says. */
void branded_apply(void);

/* Takes the front's MSG_PORT_80. */
bool branded_handle_answer(struct msg *);

/* Whether the front listens there; and whether it does or is about to. */
bool branded_held(void);
bool branded_claimed(void);

/* Waits for the first answer, unless there is no front to give it. */
step_fn branded_await;

#endif
