/* Reading a failed command's output for the walls that it ran into. */

#include <stdlib.h>
#include <string.h>

#include "lib/path.h"
#include "lib/strv.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/engine/walls/blame.h"

#define PATH_ENDS " \t\r'\"`:,;()[]<>$\\&|*?!{}"

static bool
says(const char *line, const char *const *phrases)
{
	for (; *phrases != NULL; phrases++)
		if (strcasestr(line, *phrases) != NULL)
			return true;
	return false;
}

/* The last whole path, since an earlier one tends to be the program's. */
static char *
last_path(const char *line)
{
	struct strv words = { 0 };
	char *path = NULL;

	strv_split(&words, line, PATH_ENDS);
	STRV_FOREACH(word, &words)
		if (path_is_clean(word))
			xstrset(&path, word);
	strv_free(&words);
	return path;
}

static char *
offer(const char *words, const char *kind, const char *path)
{
	char *quoted = text_quoted(path);
	char *said = xasprintf("%s: toyonctl allow %s %s", words, kind, quoted);

	free(quoted);
	return said;
}

static char *
blame_line(const char *line, const char *path, const char *home,
    const char *own, const char *root)
{
	bool missing = says(line,
	    ARGV("ENOENT", "no such file", "not found", "cannot find",
		"cannot open"));
	bool read_only = says(line, ARGV("EROFS", "read-only file system"));

	if (says(line, ARGV("docker.sock", "Docker daemon")))
		return xstrdup("The sandbox hides Docker. To run this on the "
			       "machine instead, have it under \"run\" with "
			       "\"sandbox\": false; see toyon.json(5).");
	if (path == NULL || path_within(path, own))
		return NULL;

	/* No rule opens the main checkout. */
	if (path_within(path, root))
		return missing || read_only ?
		    xstrdup("Only setup sees the main checkout, and cannot "
			    "write it, nor read it after an agent unless "
			    "trusted; use a path in the worktree.") :
		    NULL;
	if (strstr(path, ".s.PGSQL.") != NULL ||
	    (missing && strstr(path, ".sock") != NULL))
		return offer("The sandbox hides the machine's sockets. To "
			     "allow this one",
		    "socket", path);
	if (read_only)
		return offer("The sandbox cannot write there. To allow it",
		    "write", path);
	if (missing && path_within(path, home))
		return offer("The sandbox hides your home. If this is there, "
			     "allow it",
		    "read", path);
	return NULL;
}

void
blame_output(struct buf *advice, const char *output, const char *home,
    const char *own, const char *root)
{
	struct strv lines = { 0 };

	strv_split(&lines, output, "\n");
	STRV_FOREACH(line, &lines) {
		char *path = last_path(line);
		char *said = blame_line(line, path, home, own, root);

		if (said != NULL && strstr(buf_str(advice), said) == NULL)
			buf_addf(advice, "\n%s", said);
		free(said);
		free(path);
	}
	strv_free(&lines);
}
