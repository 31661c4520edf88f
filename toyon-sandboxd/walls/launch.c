/* The parts of a launch that are the same on every system. */

#include <stdlib.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/log.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/walls/launch.h"
#include "toyon-sandboxd/walls/table.h"

char *
launch_find(const struct spec *spec, const char *program)
{
	const char *path = getenv("PATH");
	struct strv folders = { 0 };
	char *found = NULL;

	strv_split(&folders, path != NULL ? path : "/usr/bin:/bin", ":");
	STRV_FOREACH(folder, &folders) {
		char *name = xasprintf("%s/%s", folder, program);
		char *real = *folder == '/' ? realpath(name, NULL) : NULL;

		if (found == NULL && real != NULL && access(real, X_OK) == 0 &&
		    !table_is_exposed(spec, name) &&
		    !table_is_exposed(spec, real))
			found = xstrdup(name);
		free(real);
		free(name);
	}
	strv_free(&folders);
	return found;
}

int
launch_memory_file(const struct buf *content)
{
	int fd = file_in_memory(content->data, content->len);

	if (fd == -1)
		fatal("cannot make a memory file");
	return fd;
}

struct buf
launch_plan(const struct boundary *b)
{
	struct msg m = msg_new(MSG_NONE, 0);

	msg_put_str(&m, b->folder);
	msg_put_strv(&m, &b->env);
	msg_put_u32(&m, (uint32_t)b->count);
	ROWS_FOREACH(row, b) {
		msg_put_str(&m, row->path);
		msg_put_u32(&m, row->access);
	}
	msg_put_u32(&m, (uint32_t)b->seeds.n / 2);
	STRV_FOREACH(text, &b->seeds)
		msg_put_str(&m, text);
	return m.body;
}
