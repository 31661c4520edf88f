/* Versions as npm has them. */

#include <stdlib.h>
#include <string.h>

#include "lib/version.h"

#define DIGITS "0123456789"
#define SUFFIX_BYTES \
	DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.+-"
#define DIGITS_MAX 9
#define SUFFIX_MAX 40

/* Major, minor, patch, and 1 for a release. */
#define PARTS 4

static bool
parse(const char *text, long parts[PARTS])
{
	for (int i = 0; i < PARTS - 1; i++) {
		size_t len;

		if (i > 0 && *text++ != '.')
			return false;
		if ((len = strspn(text, DIGITS)) == 0 || len > DIGITS_MAX)
			return false;
		parts[i] = strtol(text, NULL, 10);
		text += len;
	}
	parts[PARTS - 1] = *text != '-';
	return (*text == '\0' || *text == '-' || *text == '+') &&
	    text[strspn(text, SUFFIX_BYTES)] == '\0' &&
	    strlen(text) <= SUFFIX_MAX;
}

bool
version_is_valid(const char *text)
{
	long parts[PARTS];

	return parse(text, parts);
}

bool
version_is_newer(const char *version, const char *than)
{
	long a[PARTS], b[PARTS];

	if (!parse(version, a) || !parse(than, b))
		return false;
	for (int i = 0; i < PARTS; i++)
		if (a[i] != b[i])
			return a[i] > b[i];
	return false;
}
