/*
 * Files that go with a message.  A client is handed a new file to fill, and
 * then names it in a message, which has it copied to a folder beside the chat.
 */

#ifndef ENGINE_ATTACHMENT_H
#define ENGINE_ATTACHMENT_H

#include "toyond/engine/task.h"

/*
 * Of a file in the folder beside the chat, or with "" of that.  Caller frees.
 */
char *attachment_path(const struct worktree *, const char *name);

/* A step: fails unless the argument "attachments", if given, can be used. */
step_fn attachment_check;

/*
 * Copies them to the task's worktree, and adds them to a user row's fields.
 * Returns false if it has failed the task.
 */
bool attachment_adopt(struct task *, json_t *fields);

/* The handler of MSG_CHAT_FILE_WANTED, whose argument is the worktree. */
bool attachment_lend(void *, struct msg *);

/* Removes the folder. */
void attachment_forget(const struct worktree *);

#endif
