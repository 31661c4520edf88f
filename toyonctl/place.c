/* Telling whether a word names a place where a project could be. */

#include <string.h>
#include <unistd.h>

#include "toyonctl/place.h"

static bool
exists(const char *path)
{
	return access(path, F_OK) == 0;
}

/* As git has it, a colon that comes before any slash makes a URL. */
bool
place_is_url(const char *word)
{
	return word[strcspn(word, ":/")] == ':' && !exists(word);
}

bool
place_could_be(const char *word)
{
	return strchr(word, '/') != NULL || place_is_url(word) || exists(word);
}
