/* The steps of each operation.  api.c gives them their routes. */

#ifndef ENGINE_OPERATIONS_H
#define ENGINE_OPERATIONS_H

#include "toyond/engine/task.h"

/* op_status.c */
extern step_fn *const op_status[];

/* op_doctor.c */
extern step_fn *const op_doctor[];

/* op_agents.c */
extern step_fn *const op_agents[];
extern step_fn *const op_install[];

/* managed.c */
extern step_fn *const op_policy[];

/* updates.c */
extern step_fn *const op_update[];
extern step_fn *const op_update_check[];

/* op_login.c */
extern step_fn *const op_key_store[], *const op_logout[];
extern step_fn *const op_login_begin[];
extern step_fn *const op_login_door[];
extern step_fn *const op_login_end[];

/* login_terminal.c */
extern step_fn *const op_login_terminal[];

/* op_folders.c.  The steps leave the project's folder as the "path". */
extern step_fn *const op_folders[];
step_fn project_clone, project_cloned;

/* op_project.c */
extern step_fn *const op_projects[];
extern step_fn *const op_base_files[];
extern step_fn *const op_branches[];
extern step_fn *const op_open[];
step_fn project_inspect, project_adopt; /* together set the task's project */
step_fn project_inspect_unless_known, project_require_open, project_reply;

/* Steps that find the open project in which the argument "path" lies. */
#define OPEN_PROJECT project_inspect_unless_known, project_require_open

/* op_settings.c */
extern step_fn *const op_settings[], *const op_settings_save[];

/* op_close.c */
extern step_fn *const op_close[];

/* op_worktree.c */
extern step_fn *const op_worktrees[];
extern step_fn *const op_show[];
extern step_fn *const op_wait[];
extern step_fn *const op_sleep[];
step_fn worktree_choose_project; /* as the task's */
step_fn worktree_await_made;	 /* however that ends */
step_fn worktree_require_ready;
step_fn worktree_require_made; /* ready or archived */
step_fn worktree_reply;

/* op_exec.c */
extern step_fn *const op_exec[];

/* op_remove.c */
extern step_fn *const op_remove[];

/* op_create.c */
extern step_fn *const op_create[];

/* setup.c */
extern step_fn *const op_setup[];

/* op_chat.c */
extern step_fn *const op_send[];
extern step_fn *const op_cancel[];
step_fn message_check;
step_fn message_store; /* the argument "text", if any, and "sender" */

/* op_transcript.c */
extern step_fn *const op_chat[];
extern step_fn *const op_chat_stream[];

/* Tells each such stream of the worktree where its whole lines now end. */
void chat_stream_grew(const struct worktree *, uint64_t end);

/* events.c, tickets.c */
extern step_fn *const op_events[];
extern step_fn *const op_ticket[];
extern step_fn *const op_session[];

/* op_model.c */
extern step_fn *const op_model[];
extern step_fn *const op_offers[];
extern step_fn *const op_offers_ask[];
extern step_fn *const op_agent_offers[];
step_fn model_check; /* the arguments "model" and "effort" */

/* op_mode.c */
extern step_fn *const op_mode[];
step_fn mode_check;   /* the argument "mode" */
step_fn mode_require; /* that the managed policy allows it */

/* The mode wanted, or the usual one for NULL; ask where auto is forbidden. */
enum mode mode_for_new(const char *wanted);

/* Takes a worktree out of auto, if the managed policy forbids that. */
void mode_comply(struct worktree *);

/* Stores the worktree in that mode and tells its chat.  As store_save. */
const char *mode_change(struct worktree *, enum mode);

/* attachment.c */
extern step_fn *const op_upload[];
extern step_fn *const op_attachment[];

/* op_cards.c */
extern step_fn *const op_cards[];
extern step_fn *const op_answer[];

/* op_diff.c */
extern step_fn *const op_diff[];

/* op_branch.c */
extern step_fn *const op_commit[];
extern step_fn *const op_sync[];
step_fn branch_require_rest;
step_fn branch_reply;				   /* the argument "reply" */
const char *branch_title(const struct worktree *); /* the usual message */

/* op_land.c and landing.c */
extern step_fn *const op_landing[];
extern step_fn *const op_land[];
extern step_fn *const op_pull_request[];

/* check.c */
extern step_fn *const op_check[];
extern step_fn *const op_last_check[];

/* op_servers.c */
extern step_fn *const op_visit[];
extern step_fn *const op_servers[];
extern step_fn *const op_server_restart[];
extern step_fn *const op_server_log[];
extern step_fn *const op_connect[];

/* op_terminals.c */
extern step_fn *const op_terminals[];
extern step_fn *const op_terminal_open[];
extern step_fn *const op_terminal_resize[];
extern step_fn *const op_terminal_input[];
extern step_fn *const op_terminal_output[];
extern step_fn *const op_terminal_attach[];
extern step_fn *const op_terminal_stream[];
extern step_fn *const op_terminal_close[];
step_fn terminal_check_size; /* the arguments "rows" and "columns" */

/* op_changes.c */
extern step_fn *const op_changes[];
extern step_fn *const op_hunks[];
extern step_fn *const op_blob[];
extern step_fn *const op_commits[];

/* op_files.c */
extern step_fn *const op_files[];
extern step_fn *const op_grep[];
extern step_fn *const op_read[];
extern step_fn *const op_save[];

/* op_comments.c */
extern step_fn *const op_comments[];
extern step_fn *const op_comment[];
extern step_fn *const op_uncomment[];
extern step_fn *const op_send_comments[];

/* op_rewind.c */
extern step_fn *const op_checkpoints[];
extern step_fn *const op_rewind[];

/* op_variants.c */
extern step_fn *const op_make_variants[];
extern step_fn *const op_variants[];
step_fn variants_archive_rest; /* if "archiveRest"; adds to "reply" */

/* op_archive.c */
extern step_fn *const op_archive[];
extern step_fn *const op_archive_rest[];     /* once the record says archived */
extern step_fn *const op_archive_in_place[]; /* if its project has gone */

/* op_restore.c */
extern step_fn *const op_restore[];

/* op_release.c */
extern step_fn *const op_release[];

/* op_search.c */
extern step_fn *const op_search[];

/* op_deploy.c */
extern step_fn *const op_deploy[];

/* op_remote.c */
extern step_fn *const op_remote[];
extern step_fn *const op_remote_set[];
extern step_fn *const op_preview_cookie[];
extern step_fn *const op_pair[];

/* token.c */
extern step_fn *const op_token_replace[];

/* op_remedy.c */
extern step_fn *const op_remedy[];

/* A new object for the API, about HOST:PORT.  It needs a survey. */
json_t *remedy_of_connection(const struct worktree *, const char *target);

/* op_walls.c */
extern step_fn *const op_walls[];

/* op_rules.c */
extern step_fn *const op_allow[];
extern step_fn *const op_revoke[];

#endif
