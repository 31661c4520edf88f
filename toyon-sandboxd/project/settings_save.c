/* The job that writes the user's settings in the main checkout. */

#include <sys/stat.h>

#include <errno.h>
#include <string.h>

#include "lib/file.h"
#include "lib/system/confine.h"
#include "lib/terms/findings.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/jobs/job.h"

void
job_settings_save(const struct spec *spec, const struct strv *args)
{
	const char *name = args->v[0], *text = args->v[1];
	const char *path = xasprintf("%s/%s", spec->root, name);
	struct stat old = { .st_mode = S_IFREG | 0644 };
	struct strv names = { 0 };

	strv_extend(&names, SETTINGS_SHARED);
	if (!strv_has(&names, name))
		job_fail("%s is no file of settings", name);

	confine_unveil(spec->root, "rwc");
	confine_files();

	if (lstat(path, &old) == 0 && !S_ISREG(old.st_mode))
		job_fail("%s is a link; edit the file that it leads to", name);
	umask(0);
	if (file_replace(path, text, strlen(text), old.st_mode & 0777) == -1)
		job_fail("cannot save %s: %s", path, strerror(errno));
}
