/* The files that --attach names. */

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/log.h"
#include "lib/path.h"
#include "toyonctl/attach.h"

static json_t *
upload(const char *path)
{
	struct request request = { "POST", "attachments" };
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct buf bytes = { 0 };
	json_t *answer, *id;

	if (fd == -1 || file_read_fd(fd, &bytes, ATTACHMENT_MAX) == -1) {
		if (errno == EFBIG)
			fatalx("%s is over %zu MB; put it in the worktree "
			       "instead",
			    path, ATTACHMENT_MAX / MB);
		fatal("cannot read %s", path);
	}
	close(fd);

	api_set(&request, "name", path_name(path));
	answer = api_upload(request, &bytes);
	id = json_incref(json_object_get(answer, "id"));
	json_decref(answer);
	buf_free(&bytes);
	return id;
}

void
attach_files(const struct args *args, struct request *request)
{
	json_t *ids;

	if (args->attached.n == 0)
		return;

	ids = json_array();
	STRV_FOREACH(path, &args->attached)
		json_array_append_new(ids, upload(path));
	json_object_set_new(request->body, "attachments", ids);
}
