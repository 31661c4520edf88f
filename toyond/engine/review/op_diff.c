/* A worktree's work, as a patch. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/text.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/machine/survey.h"
#include "toyond/engine/review/query.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/worktree/worktree.h"

#define PATCH_IN_JSON_MAX (8 * MB)

/* The job names two commits, and then the paths to call out. */
#define CALLOUTS_FIRST 2

static enum step
compare(struct task *t)
{
	struct strv args = { 0 };
	enum step next = STEP_END;

	if (query_add_range(t, &args))
		next = sandboxd_job(t, "diff", strv_list(&args));
	strv_free(&args);
	return next;
}

/* The patch as a string, or null if it is too long for one. */
static json_t *
patch_text(int fd)
{
	struct buf patch = { 0 };
	json_t *value = json_null();
	char *text;

	if (file_read_fd(fd, &patch, PATCH_IN_JSON_MAX) == 0) {
		text = text_repair(buf_str(&patch), patch.len);
		value = json_text(text);
		free(text);
	}
	buf_free(&patch);
	return value;
}

static enum step
reply_diff(struct task *t)
{
	off_t size = lseek(t->fd, 0, SEEK_END);
	int fd = t->fd;

	if (size == -1 || lseek(fd, 0, SEEK_SET) == -1)
		return task_fail(t, 500, "cannot read the patch: %s",
		    strerror(errno));

	if (api_flag(t, "summary"))
		return client_reply(t,
		    json_pack("{so so so so}", "commit",
			json_text(task_result(t, 0)), "base",
			json_text(task_result(t, 1)), "callouts",
			task_results_from(t, CALLOUTS_FIRST), "patch",
			patch_text(fd)));

	return client_reply_result(t, REPLY_TEXT, (uint64_t)size);
}

step_fn *const op_diff[] = { worktree_require_made, SURVEY_IF_ASLEEP, compare,
	reply_diff, NULL };
