/* The job that tells doctor what has gone, and which chats are damaged. */

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/json.h"
#include "lib/system/confine.h"
#include "lib/terms/home.h"
#include "toyon-sandboxd/git/life/intact.h"
#include "toyon-sandboxd/jobs/job.h"

#define FIELDS 5

static void
check_chat(struct strv *faults, const char *path)
{
	size_t size = 0, count = 0, damaged = 0, first = 0;
	FILE *file = fopen(path, "re");
	json_int_t version = 0;
	char *line = NULL;
	ssize_t len;

	/* A torn last line is what a crash leaves, and is dropped. */
	while (file != NULL && (len = getline(&line, &size, file)) > 0 &&
	    (line[len - 1] == '\n' || (*line != '{' && *line != '\0'))) {
		json_t *event = json_loadb(line, (size_t)len, JSON_ALLOW_NUL,
		    NULL);

		if (count++ == 0)
			version = json_get_integer(event, "version");
		if (json_get_string(event, "type") == NULL && damaged++ == 0)
			first = count;
		json_decref(event);
	}

	if (file == NULL || ferror(file))
		strv_addf(faults, "cannot read %s: %s", path, strerror(errno));
	else if (version > TRANSCRIPT_VERSION)
		strv_addf(faults, "%s: a newer Toyon wrote it; upgrade Toyon",
		    path);
	else if (damaged > 0)
		strv_addf(faults,
		    "%s:%zu: a damaged line, of %zu in all.  They are left as "
		    "they are, and the rest of the chat works",
		    path, first, damaged);
	free(line);
	if (file != NULL)
		fclose(file);
}

void
job_inventory(const struct spec *errand, const struct strv *args)
{
	struct strv faults = { 0 };

	json_object_seed(0);
	confine_unveil("/", "r");
	confine_files();

	for (size_t i = 0; i + FIELDS <= args->n; i += FIELDS) {
		char **field = args->v + i;
		struct spec spec = { .project = field[0],
			.root = field[1],
			.gitdir = field[2],
			.id = field[3],
			.branch = field[4] };
		const char *why = intact_fault(&spec, NEED_ALL);

		if (why != NULL)
			strv_add_once(&faults, why);
		if (*spec.id != '\0')
			check_chat(&faults,
			    home_path("chats/%s/%s.jsonl", spec.project,
				spec.id));
	}
	job_done(strv_list(&faults), -1);
}
