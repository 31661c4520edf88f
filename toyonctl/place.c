/* Telling whether a word names a place where a project could be. */

#include <string.h>
#include <unistd.h>

#include "lib/path.h"
#include "toyonctl/place.h"

static bool
exists(const char *path)
{
	return access(path, F_OK) == 0;
}

bool
place_is_url(const char *word)
{
	return path_is_url(word) && !exists(word);
}

bool
place_could_be(const char *word)
{
	return strchr(word, '/') != NULL || place_is_url(word) || exists(word);
}
