/* Path names, as text. */

#include <string.h>

#include "lib/path.h"
#include "lib/text.h"
#include "lib/xmalloc.h"

bool
path_within(const char *path, const char *folder)
{
	size_t len = strcmp(folder, "/") == 0 ? 0 : strlen(folder);

	return strncmp(path, folder, len) == 0 &&
	    (path[len] == '\0' || path[len] == '/');
}

bool
path_is_clean(const char *path)
{
	if (strcmp(path, "/") == 0)
		return true;
	return path[0] == '/' && strstr(path, "//") == NULL &&
	    strstr(path, "/./") == NULL && strstr(path, "/../") == NULL &&
	    !text_ends(path, "/") && !text_ends(path, "/.") &&
	    !text_ends(path, "/..");
}

bool
path_is_url(const char *text)
{
	return text[strcspn(text, ":/")] == ':';
}

char *
path_parent(const char *path)
{
	const char *slash = strrchr(path, '/');

	if (slash == NULL)
		return xstrdup(".");
	return xstrndup(path, slash == path ? 1 : (size_t)(slash - path));
}

const char *
path_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash != NULL ? slash + 1 : path;
}
