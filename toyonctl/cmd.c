/* The table of commands. */

#include <string.h>

#include "lib/spelling.h"
#include "toyonctl/cmd.h"

#define CMDS(...) ((const struct cmd *const[]){ __VA_ARGS__, NULL })

const struct cmd_group cmd_groups[] = {
	{ "Projects and worktrees",
	    CMDS(&cmd_open, &cmd_new, &cmd_ls, &cmd_show, &cmd_exec, &cmd_setup,
		&cmd_sleep, &cmd_archive, &cmd_restore, &cmd_search, &cmd_rm,
		&cmd_projects, &cmd_settings, &cmd_close) },
	{ "Agents",
	    CMDS(&cmd_send, &cmd_chat, &cmd_wait, &cmd_cancel, &cmd_cards,
		&cmd_answer, &cmd_mode, &cmd_model, &cmd_commands, &cmd_agents,
		&cmd_login, &cmd_logout) },
	{ "The running app", CMDS(&cmd_ps, &cmd_shell, &cmd_forward) },
	{ "Review",
	    CMDS(&cmd_diff, &cmd_changes, &cmd_log, &cmd_comment, &cmd_comments,
		&cmd_checkpoints, &cmd_rewind, &cmd_compare, &cmd_commit,
		&cmd_sync, &cmd_check, &cmd_land, &cmd_pr) },
	{ "Files", CMDS(&cmd_files, &cmd_grep, &cmd_cat, &cmd_save) },
	{ "The sandbox",
	    CMDS(&cmd_walls, &cmd_allow, &cmd_revoke, &cmd_doctor) },
	{ "Other devices", CMDS(&cmd_remote, &cmd_pair, &cmd_token) },
	{ "Toyon itself",
	    CMDS(&cmd_start, &cmd_stop, &cmd_restart, &cmd_status, &cmd_logs,
		&cmd_update, &cmd_service, &cmd_deploy, &cmd_uninstall,
		&cmd_complete, &cmd_version, &cmd_help) },
	{ NULL },
};

/* What other tools call the same thing. */
static const struct {
	const char *name;
	const struct cmd *cmd;
} habits[] = {
	{ "clone", &cmd_open },
	{ "create", &cmd_new },
	{ "delete", &cmd_rm },
	{ "deny", &cmd_revoke },
	{ "list", &cmd_ls },
	{ "merge", &cmd_land },
	{ "remove", &cmd_rm },
	{ "run", &cmd_exec },
};

static const struct cmd *
closest(const char *name, size_t most_slips)
{
	const struct cmd *best = NULL;
	size_t bar = most_slips + 1;

	for (const struct cmd_group *g = cmd_groups; g->title != NULL; g++)
		for (const struct cmd *const *c = g->cmds; *c != NULL; c++) {
			size_t slips = spelling_slips(name, (*c)->name);

			if (slips < bar) {
				best = *c;
				bar = slips;
			}
		}
	return best;
}

const struct cmd *
cmd_find(const char *name)
{
	return closest(name, 0);
}

const struct cmd *
cmd_nearest(const char *name)
{
	for (size_t i = 0; i < nitems(habits); i++)
		if (strcmp(name, habits[i].name) == 0)
			return habits[i].cmd;
	return closest(name, spelling_tolerance(name));
}
