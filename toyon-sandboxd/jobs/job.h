/*
 * Jobs.  Each is a short-lived process, forked by the dispatcher, that does one
 * thing from top to bottom and may block.  It ends in job_done or job_fail, and
 * what it allocated ends with it.  SIGTERM means that the daemon is stopping.
 */

#ifndef SANDBOXD_JOBS_JOB_H
#define SANDBOXD_JOBS_JOB_H

#include "lib/terms/spec.h"

/* A job that returns is done, with no results. */
typedef void job_fn(const struct spec *, const struct strv *args);

struct job {
	const char *name;
	job_fn *run;
	size_t min_args;
	size_t max_args;
	bool lasting; /* it may go on until it is sent SIGTERM */
	bool spared;  /* it finishes even if the engine has gone */
};

/* NULL if the table has no such job. */
const struct job *job_find(const char *name);

/* Runs the job in a child of the dispatcher. */
_Noreturn void job_main(const struct job *, const struct spec *,
    const struct strv *args);

/* The results end in NULL, or are NULL.  fd is a file for the engine, or -1. */
_Noreturn void job_done(const char *const *results, int fd);

/* The user reads this: say what went wrong, and what to do about it. */
_Noreturn void job_fail(const char *, ...) PRINTF_LIKE(1, 2);

void job_progress(const char *, ...) PRINTF_LIKE(1, 2);

/*
 * A door into one of the job's worktree's sandboxes, which is started if need
 * be.  If it cannot be, the job fails.
 */
int job_door(enum sandbox_kind, enum door_kind);

/* Returns when the worktree's sandboxes have gone, or the one. */
void job_stop_sandboxes(void);
void job_stop_sandbox(enum sandbox_kind);

/* Returns when these host rules have replaced the worktree's own. */
void job_set_hosts(const struct strv *);

/* clang-format off */
/*		job		arguments	results */
job_fn	job_survey;	/*			agents.json's text; why it is
			 *			unreadable, or ""; mirrors'
			 *			host rules, with spaces between;
			 *			withheld registries, likewise;
			 *			agents with a login, likewise;
			 *			then for each adapter its id,
			 *			and its packages likewise */
job_fn	job_install;	/* packages...					*/
job_fn	job_prefetch;	/* the same, gently, unless there is no network	*/
job_fn	job_latest;	/* a package		its latest version */
job_fn	job_login_end;	/*						*/
job_fn	job_login_callback; /* the port to forward			*/
job_fn	job_logout;	/*						*/
job_fn	job_doctor;	/* MSG_PROCESSES's	name, "ok" or "failed", and
			 *			detail, for each check */
job_fn	job_walls;	/* 			path, access, sandboxes
			 *			("agent", "work" or "both") and
			 *			why, for each row */
job_fn	job_rule;	/* "read", "write" or	the path, resolved, if a rule
			 * "socket"; path	may open it */
job_fn	job_folders;	/* a path		it and each name in it, each
			 *			with "repository" or "" */
job_fn	job_clone;	/* URL, parent folder	the new folder */
job_fn	job_qr;		/* text			rows of "0" and "1" */
job_fn	job_inspect;	/* a path, known	root, gitdir, base; for a new
			 * projects' roots...	one the root that it had or "",
			 *			and its worktrees' ids... */
job_fn	job_inventory;	/* project, root,	what has gone or is damaged...
			 * gitdir, id or "",
			 * branch, for each				*/
job_fn	job_relink;	/*						*/
job_fn	job_repair;	/*			"refilled" or "", notes... */
job_fn	job_settings;	/*			lib/terms/findings.h has them */
job_fn	job_settings_save; /* a file's name, text			*/
job_fn	job_hooks;	/*			those of agents, for a worktree */
job_fn	job_base_files;	/* text, a limit	paths that have it... */
job_fn	job_branches;	/* text			branches that have it... */
job_fn	job_setup;	/* a line for sh,	its exit code, its last lines
			 * "guarded" or "",
			 * "last" or ""					*/
job_fn	job_teardown;	/* a line for sh	the same */
job_fn	job_spare;	/*						*/
job_fn	job_stage;	/* paths for a later copy...			*/
job_fn	job_copy;	/* paths...		notes for the user, if any */
job_fn	job_sweep;	/*						*/
job_fn	job_unlock;	/*						*/
job_fn	job_serve;	/* a server's name,	its exit code, its last lines
			 * "sandbox" or "machine",
			 * a line for sh, its port */
job_fn	job_server_log;	/* the first two	the log's length; fd: the log */
job_fn	job_create;	/*						*/
job_fn	job_sync;	/* "unlock" or nothing	notes for the user, if any */
job_fn	job_diff;	/* RANGE		the commit shown, the one it is
			 *			compared with, paths to call
			 *			out...; fd: the patch */
job_fn	job_commit;	/* message		the branch's commit; "made" or "" */
job_fn	job_catch_up;	/* message for work	"current", "merged" or "conflict";
			 * that is in the way	the base's commit; a lockfile that it
			 *			changed; conflicts... */
job_fn	job_check;	/* command; a tree that	the work's commit and tree, exit
			 * needs none, "start"	code, output; or nothing
			 * or ""; a turn that was
			 * just measured, or ""				*/
job_fn	job_landing;	/* job_land's first four	fd: the plan, as JSON */
job_fn	job_land;	/* route, method,	as job_check, with code "" if there
			 * check, the commit	is no check; then an order
			 * shown, message,
			 * title, how					*/
job_fn	job_publish;	/* an order; "resumed"	"moved"; or "landed", the head and
			 * if it is		its checkout, or "proposed", the head
			 *			and gh's JSON; paths to call out... */
job_fn	job_follow;	/* the work, the head				*/
job_fn	job_after_land;	/* command;		exit code, output
			 * "unsandboxed" or ""				*/
job_fn	job_pull_request; /*			gh's JSON */
job_fn	job_remove;	/* "force" ["spare"], or "check" to stop short	*/

/*
 * RANGE is as review/range.h has it, PAGE is an offset and a limit, MEASURES are
 * listing_measure's, and JSON is the API's answer, as the fd.
 */
job_fn	job_changes;	/* RANGE, PAGE		MEASURES; JSON */
job_fn	job_hunks;	/* RANGE, PAGE, a file's	JSON
			 * index or "", its path			*/
job_fn	job_blob;	/* its id		fd: its bytes */
job_fn	job_commits;	/* PAGE			JSON */
job_fn	job_files;	/* text in paths, PAGE	JSON */
job_fn	job_grep;	/* text			JSON */
job_fn	job_read;	/* path, "raw" or ""	fd: the bytes; or JSON */
job_fn	job_save;	/* path, version, text	JSON */
job_fn	job_checkpoint;	/* the turn					*/
job_fn	job_measure;	/* turn just over or ""	MEASURES */
job_fn	job_checkpoints; /*			JSON */
job_fn	job_rewind;	/* checkpoint or "undo"	MEASURES, the checkpoint that
			 *			undoes it, where HEAD went or
			 *			"", notes... */
job_fn	job_bring;	/* a branch, or "" for	MEASURES, "" unless it
			 * the main checkout	may be an agent's, notes... */
job_fn	job_pack;	/*			MEASURES */
job_fn	job_shelve;	/*						*/
job_fn	job_restore;	/*			notes... */
job_fn	job_rescue;	/*			branches... */
job_fn	job_release;	/*			folder of files kept, or "" */
job_fn	job_abandon;	/*			the same, if the project is gone */
job_fn	job_search;	/* text, PROJECT/ID...	worktree, seq, type and excerpt,
			 *			for each match */
/* clang-format on */

#endif
