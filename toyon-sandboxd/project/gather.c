/* The job that reads, from the main checkout, all that bears on its settings.
 */

#include <errno.h>
#include <string.h>

#include "lib/file.h"
#include "lib/findings.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/jobs/job.h"

#define FILE_MAX MB

static const char *const wanted[] = { "toyon.json", "toyon.local.json",
	".toyon/settings.json", ".toyon/settings.local.json" };

static void
add_file(struct strv *found, const char *root, const char *name)
{
	struct buf text = { 0 };

	if (file_read(xasprintf("%s/%s", root, name), &text, FILE_MAX) == -1) {
		if (errno != ENOENT && errno != ENOTDIR)
			findings_add(found, FOUND_FAULT, name, strerror(errno));
	} else if (strlen(buf_str(&text)) != text.len)
		findings_add(found, FOUND_FAULT, name,
		    "not UTF-8 text; save it as UTF-8");
	else
		findings_add(found, FOUND_FILE, name, buf_str(&text));
}

void
job_settings(const struct spec *spec, const struct strv *args)
{
	struct strv found = { 0 };

	for (size_t i = 0; i < nitems(wanted); i++)
		add_file(&found, spec->root, wanted[i]);
	job_done(strv_list(&found), -1);
}
