/* A job's answer as JSON in a file. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/text.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/jobs/answer.h"
#include "toyon-sandboxd/jobs/job.h"

/* So that what has been done is not reported as failed for lack of room. */
#define IN_MEMORY_MAX (8 * MB)

void
answer_json(const char *folder, const json_t *value, const char *const *results)
{
	const char *text = json_dumps(value, JSON_COMPACT);
	int fd = text != NULL && strlen(text) <= IN_MEMORY_MAX ?
	    fd_memory_file() :
	    disk_scratch(folder);

	if (text == NULL || fd == -1 ||
	    file_write_fd(fd, text, strlen(text)) == -1)
		job_fail("cannot write in %s: %s", folder, strerror(errno));
	job_done(results, fd);
}

json_t *
answer_line(const char *line, size_t len, bool *cut)
{
	json_t *value;
	char *text;

	if ((*cut = len > ANSWER_LINE_MAX))
		len = text_cut(line, ANSWER_LINE_MAX);
	value = json_string(text = text_repair(line, len));
	free(text);
	return value;
}
