/* Reading JSON as agents write it. */

#include <stdlib.h>
#include <string.h>

#include "lib/text.h"
#include "toyond/chat/decode.h"

#define REPLACEMENT "\\ufffd"
#define ESCAPE_LEN (sizeof(REPLACEMENT) - 1)

/* The code unit that a \uXXXX at s stands for, or -1. */
static long
escaped_unit(const char *s)
{
	char digits[5] = "";

	if (!text_starts(s, "\\u") || strnlen(s, ESCAPE_LEN) < ESCAPE_LEN)
		return -1;
	memcpy(digits, s + 2, 4);
	if (strspn(digits, "0123456789abcdefABCDEF") != 4)
		return -1;
	return strtol(digits, NULL, 16);
}

static bool
is_high(long unit)
{
	return unit >= 0xd800 && unit <= 0xdbff;
}

static bool
is_low(long unit)
{
	return unit >= 0xdc00 && unit <= 0xdfff;
}

/* Node writes half a pair whenever a string is cut inside an emoji. */
static void
repair_escapes(char *s)
{
	while ((s = strchr(s, '\\')) != NULL && s[1] != '\0') {
		long unit = escaped_unit(s);

		if (is_high(unit) && is_low(escaped_unit(s + ESCAPE_LEN)))
			s += ESCAPE_LEN;
		else if (unit == 0 || is_high(unit) || is_low(unit))
			memcpy(s, REPLACEMENT, ESCAPE_LEN);
		s += 2;
	}
}

json_t *
decode_line(const char *line, size_t len)
{
	json_t *value = json_loadb(line, len, 0, NULL);
	char *repaired;

	if (value != NULL)
		return value;

	repaired = text_repair(line, len);
	repair_escapes(repaired);
	if ((value = json_loads(repaired, 0, NULL)) == NULL)
		/* A tool's input may hold an integer too big for 64 bits. */
		value = json_loads(repaired, JSON_DECODE_INT_AS_REAL, NULL);
	free(repaired);
	return value;
}

size_t
decode_count(const char *line, size_t len)
{
	bool quoted = false;
	size_t count = 1;

	for (size_t i = 0; i < len; i++) {
		if (line[i] == '\\')
			i++;
		else if (line[i] == '"')
			quoted = !quoted;
		else if (!quoted)
			count += line[i] == ',' || line[i] == '[' ||
			    line[i] == '{';
	}
	return count;
}

bool
decode_is(const json_t *object, const char *key, const char *value)
{
	const char *found = json_get_string(object, key);

	return found != NULL && value != NULL && strcmp(found, value) == 0;
}

json_t *
decode_head(const char *text, size_t len, size_t max)
{
	if (len <= max)
		return json_text(text);
	max = text_cut(text, max);
	return json_sprintf("%.*s\n[%zu more bytes]", (int)max, text,
	    len - max);
}

json_t *
decode_excerpt(const char *text, size_t max)
{
	return decode_head(text, strlen(text), max);
}
