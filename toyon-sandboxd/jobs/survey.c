/* Reads for the engine what lies outside its own two folders. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lib/file.h"
#include "lib/path.h"
#include "lib/terms/home.h"
#include "lib/text.h"
#include "toyon-sandboxd/jobs/job.h"
#include "toyon-sandboxd/tools/mirrors.h"
#include "toyon-sandboxd/tools/tools.h"
#include "toyon-sandboxd/walls/look.h"

static void
add_agents_file(struct strv *results)
{
	char *path = home_path("agents.json");
	struct buf text = { 0 };

	if (file_read(path, &text, 1 * MB) == -1 && errno != ENOENT) {
		const char *why = strerror(errno);

		strv_add(results, "");
		strv_addf(results, "cannot read %s: %s", path, why);
	} else if (strlen(buf_str(&text)) != text.len) {
		strv_add(results, "");
		strv_addf(results, "%s is not UTF-8 text; save it as UTF-8",
		    path);
	} else
		strv_extend(results, ARGV(buf_str(&text), ""));
	buf_free(&text);
	free(path);
}

static void
add_words(struct strv *results, void (*find)(struct strv *))
{
	struct strv words = { 0 };
	char *joined;

	find(&words);
	joined = strv_join(&words, " ");
	strv_add(results, joined);
	free(joined);
	strv_free(&words);
}

/* A login that was never made, or was given up, leaves nothing or "{}". */
static bool
is_credential(const struct stat *st)
{
	return S_ISREG(st->st_mode) && st->st_size > (off_t)strlen("{ }\n");
}

static void
find_logins(struct strv *agents)
{
	struct strv folders = { 0 };

	look_list(home_path("logins"), &folders);
	STRV_FOREACH(folder, &folders) {
		struct strv files = { 0 };
		struct stat st;

		look_list(folder, &files);
		STRV_FOREACH(file, &files)
			if (lstat(file, &st) == 0 && is_credential(&st))
				strv_add_once(agents, path_name(folder));
		strv_free(&files);
	}
	strv_free(&folders);
}

static void
add_adapters(struct strv *results)
{
	struct strv agents = { 0 };

	file_list(home_path("agents"), &agents);
	STRV_FOREACH(id, &agents) {
		char *stamp = home_path("agents/%s/.installed", id);
		struct buf packages = { 0 };

		if (text_is_id(id) &&
		    file_read(stamp, &packages, 4 * KB) == 0) {
			buf_trim(&packages);
			strv_extend(results, ARGV(id, buf_str(&packages)));
		}
		buf_free(&packages);
		free(stamp);
	}
	strv_free(&agents);
}

void
job_survey(const struct spec *spec, const struct strv *args)
{
	struct strv results = { 0 };

	add_agents_file(&results);
	add_words(&results, mirrors_hosts);
	add_words(&results, tools_withheld);
	add_words(&results, find_logins);
	add_adapters(&results);
	job_done(strv_list(&results), -1);
}
