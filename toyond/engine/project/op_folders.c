/* Finding a project to open: the machine's folders, and cloning into one. */

#include <stdlib.h>
#include <string.h>

#include "lib/path.h"
#include "lib/terms/home.h"
#include "lib/xmalloc.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/sandboxd.h"

/* Makes an argument a whole path: absent, it is the home, and so is "~". */
static enum step
complete(struct task *t, const char *name)
{
	const char *path = api_text(t, name);
	char *whole;

	if (path == NULL)
		path = "~";
	if (path[0] == '/')
		return STEP_NEXT;
	if (!path_within(path, "~"))
		return task_fail(t, 400, "\"%s\" is not an absolute path",
		    path);

	whole = xasprintf("%s%s", home_user(), path + 1);
	json_object_set_new(t->args, name, json_text(whole));
	free(whole);
	return STEP_NEXT;
}

static enum step
list(struct task *t)
{
	if (complete(t, "path") == STEP_END)
		return STEP_END;
	return sandboxd_errand(t, "folders", ARGV(api_text(t, "path")));
}

static enum step
reply_list(struct task *t)
{
	const char *path = task_result(t, 0);
	char *parent = strcmp(path, "/") != 0 ? path_parent(path) : NULL;
	json_t *folders = json_array(), *reply;

	for (size_t i = 2; i < t->results.n; i += 2)
		json_array_append_new(folders,
		    json_pack("{so sb}", "name", json_text(task_result(t, i)),
			"repository", *task_result(t, i + 1) != '\0'));
	reply = json_pack("{so so sb so}", "path", json_text(path), "parent",
	    json_text(parent), "repository", *task_result(t, 1) != '\0',
	    "folders", folders);
	free(parent);
	return client_reply(t, reply);
}

step_fn *const op_folders[] = { list, reply_list, NULL };

enum step
project_clone(struct task *t)
{
	const char *url = api_text(t, "url");

	if ((url == NULL) == (api_text(t, "path") == NULL))
		return task_fail(t, 400, "give either \"path\" or \"url\"");
	if (url == NULL && api_text(t, "into") != NULL)
		return task_fail(t, 400, "\"into\" goes with \"url\"");
	if (url == NULL)
		return complete(t, "path");
	if (complete(t, "into") == STEP_END)
		return STEP_END;
	return sandboxd_errand(t, "clone", ARGV(url, api_text(t, "into")));
}

enum step
project_cloned(struct task *t)
{
	if (api_text(t, "url") != NULL)
		json_object_set_new(t->args, "path",
		    json_text(task_result(t, 0)));
	return STEP_NEXT;
}
