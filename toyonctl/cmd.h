/*
 * Commands.  Each is one entry, in the file of its family, from which its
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

extern const struct cmd cmd_open, cmd_projects, cmd_settings, cmd_close;
extern const struct cmd cmd_setup;
extern const struct cmd cmd_new, cmd_ls, cmd_show, cmd_sleep, cmd_rm;
extern const struct cmd cmd_send, cmd_wait, cmd_chat, cmd_cancel;
extern const struct cmd cmd_cards, cmd_answer;
extern const struct cmd cmd_ps, cmd_shell, cmd_forward;
extern const struct cmd cmd_mode, cmd_model, cmd_commands;
extern const struct cmd cmd_exec;
extern const struct cmd cmd_diff;
extern const struct cmd cmd_commit, cmd_sync, cmd_check, cmd_land, cmd_pr;
extern const struct cmd cmd_changes, cmd_log, cmd_checkpoints, cmd_rewind;
extern const struct cmd cmd_comment, cmd_comments;
extern const struct cmd cmd_files, cmd_grep, cmd_cat, cmd_save;
extern const struct cmd cmd_compare, cmd_archive, cmd_restore, cmd_search;
extern const struct cmd cmd_allow, cmd_revoke, cmd_walls;
extern const struct cmd cmd_agents, cmd_login, cmd_logout;
extern const struct cmd cmd_start, cmd_stop, cmd_restart, cmd_status;
extern const struct cmd cmd_remote, cmd_pair, cmd_token;
extern const struct cmd cmd_logs, cmd_update;
extern const struct cmd cmd_doctor;
extern const struct cmd cmd_service, cmd_deploy, cmd_uninstall, cmd_complete;
extern const struct cmd cmd_help, cmd_version;

#endif
