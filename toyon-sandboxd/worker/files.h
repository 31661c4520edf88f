/* Reading and saving the worktree's files, for a DOOR_FILES. */

#ifndef SANDBOXD_WORKER_FILES_H
#define SANDBOXD_WORKER_FILES_H

#include "lib/ipc/chan.h"
#include "toyon-sandboxd/worker/plan.h"

/* Answers MSG_FILE_READ or MSG_FILE_SAVE.  False if it is malformed. */
bool files_answer(const struct plan *, struct chan *, struct msg *);

#endif
