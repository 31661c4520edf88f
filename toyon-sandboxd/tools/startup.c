/* Folders that the user names in a shell's startup files. */

#include <stdlib.h>
#include <string.h>

#include "lib/file.h"
#include "lib/strv.h"
#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/tools/startup.h"

static const char *const files[] = { ".profile", ".bash_profile", ".bashrc",
	".zshenv", ".zprofile", ".zshrc" };

/* Only export NAME=PATH, where the path may start at the home and be quoted. */
static void
take_line(struct strv *paths, const char *line)
{
	struct strv words = { 0 };
	const char *path, *home = "";
	char *whole;

	line += strspn(line, " \t");
	if (!text_starts(line, "export "))
		return;

	strv_split(&words, line + strlen("export "), "=\"' \t;");
	path = words.n == 2 || (words.n > 2 && *words.v[2] == '#') ?
	    words.v[1] :
	    "";
	for (const char *const *h = ARGV("~/", "$HOME/", "${HOME}/");
	     *h != NULL; h++)
		if (*home == '\0' && text_starts(path, *h)) {
			path += strlen(*h) - 1;
			home = home_user();
		}

	if (*path == '/' && strpbrk(path, "$`\\:") == NULL) {
		strv_setenv(paths, words.v[0],
		    whole = xasprintf("%s%s", home, path));
		free(whole);
	}
	strv_free(&words);
}

static void
take_file(struct strv *paths, const char *name)
{
	char *path = xasprintf("%s/%s", home_user(), name);
	struct strv lines = { 0 };

	file_read_split(path, "\r\n", &lines, MB);
	STRV_FOREACH(line, &lines)
		take_line(paths, line);
	strv_free(&lines);
	free(path);
}

const char *
startup_path(const char *variable)
{
	static struct strv paths;
	static bool taken;

	for (size_t i = 0; i < nitems(files) && !taken; i++)
		take_file(&paths, files[i]);
	taken = true;
	return strv_getenv(&paths, variable);
}
