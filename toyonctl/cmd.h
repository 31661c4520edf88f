/*
 * Commands.  Each is one entry, in cmd/NAME.c, from which its
 * parsing, its usage errors and its help all follow.
 */

#ifndef TOYONCTL_CMD_H
#define TOYONCTL_CMD_H

#include "toyonctl/args.h"

struct cmd {
	const char *name;
	const char *operands; /* as the usage line shows them, or NULL */
	const char *summary;
	const char *details; /* more lines for its own help, or NULL */

	unsigned long long options; /* WITH(JSON) | WITH(FORCE) */
	size_t min, max;	    /* operands */
	bool takes_rest;	    /* no option follows the min-th operand */

	int (*run)(const struct args *); /* returns the exit code */
};

struct cmd_group {
	const char *title;
	const struct cmd *const *cmds; /* ends in NULL */
};

/* In the order of the help.  Ends in { NULL }. */
extern const struct cmd_group cmd_groups[];

/* The command of that name, and the one likeliest meant.  NULL if none. */
const struct cmd *cmd_find(const char *name);
const struct cmd *cmd_nearest(const char *name);

extern const struct cmd cmd_agents, cmd_allow, cmd_answer, cmd_archive,
    cmd_cancel, cmd_cards, cmd_cat, cmd_changes, cmd_chat, cmd_check,
    cmd_checkpoints, cmd_close, cmd_commands, cmd_comment, cmd_comments,
    cmd_commit, cmd_compare, cmd_complete, cmd_deploy, cmd_diff, cmd_doctor,
    cmd_exec, cmd_files, cmd_forward, cmd_grep, cmd_help, cmd_land, cmd_log,
    cmd_login, cmd_logout, cmd_logs, cmd_ls, cmd_mode, cmd_model, cmd_new,
    cmd_open, cmd_pair, cmd_pr, cmd_projects, cmd_ps, cmd_remote, cmd_restart,
    cmd_restore, cmd_revoke, cmd_rewind, cmd_rm, cmd_save, cmd_search, cmd_send,
    cmd_service, cmd_settings, cmd_setup, cmd_shell, cmd_show, cmd_sleep,
    cmd_start, cmd_status, cmd_stop, cmd_sync, cmd_token, cmd_uninstall,
    cmd_update, cmd_version, cmd_wait, cmd_walls;

#endif
