/* Text that came from someone else. */

#include <ctype.h>
#include <stdint.h>
#include <string.h>

#include "lib/buf.h"
#include "lib/cdefs.h"
#include "lib/text.h"
#include "lib/xmalloc.h"

#define BOM "\xef\xbb\xbf"
#define REPLACEMENT "\xef\xbf\xbd"

/* The length of the character at s, or 0 if the bytes there are not UTF-8. */
static size_t
decode(const char *s, size_t len, uint32_t *code)
{
	static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const unsigned char *p = (const unsigned char *)s;
	size_t n = p[0] >= 0xf0 ? 4 : p[0] >= 0xe0 ? 3 : 2;

	if ((*code = p[0]) < 0x80)
		return 1;
	if (p[0] < 0xc0 || p[0] > 0xf4 || n > len)
		return 0;

	*code &= 0x7fU >> n;
	for (size_t i = 1; i < n; i++) {
		if ((p[i] & 0xc0) != 0x80)
			return 0;
		*code = *code << 6 | (p[i] & 0x3f);
	}
	if (*code < least[n] || *code > 0x10ffff ||
	    (*code >= 0xd800 && *code <= 0xdfff))
		return 0;
	return n;
}

static bool
steers_terminal(uint32_t c)
{
	return c < 0x20 || (c >= 0x7f && c <= 0x9f) ||
	    (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

static bool
is_unseen(uint32_t c)
{
	static const uint32_t ranges[][2] = { { 0xa0, 0xa0 }, { 0xad, 0xad },
		{ 0x34f, 0x34f }, { 0x61c, 0x61c }, { 0x115f, 0x1160 },
		{ 0x1680, 0x1680 }, { 0x17b4, 0x17b5 }, { 0x180b, 0x180f },
		{ 0x2000, 0x200f }, { 0x2028, 0x202f }, { 0x205f, 0x206f },
		{ 0x2800, 0x2800 }, { 0x3000, 0x3000 }, { 0x3164, 0x3164 },
		{ 0xfe00, 0xfe0f }, { 0xfeff, 0xfeff }, { 0xffa0, 0xffa0 },
		{ 0xfff0, 0xfffb }, { 0x1bca0, 0x1bca3 }, { 0x1d173, 0x1d17a },
		{ 0xe0000, 0xe0fff } };

	for (size_t i = 0; i < nitems(ranges) && c >= ranges[i][0]; i++)
		if (c <= ranges[i][1])
			return true;
	return steers_terminal(c);
}

static char *
rewrite(const char *s, size_t len, bool (*spelt)(uint32_t), bool multiline)
{
	struct buf out = { 0 };
	size_t kept = 0, n;
	uint32_t c;

	for (size_t at = 0; at < len; at += n) {
		bool broken = (n = decode(s + at, len - at, &c)) == 0 || c == 0;

		if (!broken &&
		    (spelt == NULL || !spelt(c) ||
			(multiline && (c == '\n' || c == '\t'))))
			continue;

		buf_add(&out, s + kept, at - kept);
		if (broken) {
			buf_adds(&out, REPLACEMENT);
			n = 1;
		} else if (c < 0x80)
			buf_addf(&out, "^%c", (int)(c ^ 0x40));
		else
			buf_addf(&out, "<U+%04X>", (unsigned)c);
		kept = at + n;
	}
	buf_add(&out, s + kept, len - kept);
	return buf_take(&out);
}

char *
text_repair(const char *s, size_t len)
{
	return rewrite(s, len, NULL, true);
}

char *
text_visible(const char *s, size_t len, bool multiline)
{
	return rewrite(s, len, steers_terminal, multiline);
}

char *
text_exposed(const char *s)
{
	return rewrite(s, strlen(s), is_unseen, true);
}

char *
text_quoted(const char *word)
{
	static const char plain[] = "abcdefghijklmnopqrstuvwxyz"
				    "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
				    "0123456789-_./:@+,";
	struct buf quoted = { 0 };

	if (*word != '\0' && word[strspn(word, plain)] == '\0')
		return xstrdup(word);

	/* Outside quotes, a backslash means the same to every shell. */
	buf_adds(&quoted, "'");
	for (; *word != '\0'; word++)
		if (*word == '\'' || *word == '\\')
			buf_addf(&quoted, "'\\%c'", *word);
		else
			buf_add(&quoted, word, 1);
	buf_adds(&quoted, "'");
	return buf_take(&quoted);
}

bool
text_starts(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool
text_ends(const char *text, const char *suffix)
{
	size_t len = strlen(text), tail = strlen(suffix);

	return len >= tail && strcmp(text + len - tail, suffix) == 0;
}

size_t
text_index(const char *word, const char *const *names, size_t count)
{
	size_t i = 0;

	while (i < count && (names[i] == NULL || strcmp(names[i], word) != 0))
		i++;
	return i;
}

bool
text_is_among(const char *word, const char *const *list)
{
	for (; word != NULL && list != NULL && *list != NULL; list++)
		if (strcmp(word, *list) == 0)
			return true;
	return false;
}

bool
text_has_any(const char *text, const char *const *words)
{
	for (; text != NULL && *words != NULL; words++)
		if (strstr(text, *words) != NULL)
			return true;
	return false;
}

const char *
text_after_bom(const char *text)
{
	return text_starts(text, BOM) ? text + strlen(BOM) : text;
}

size_t
text_cut(const char *text, size_t len)
{
	while (len > 0 && ((unsigned char)text[len] & 0xc0) == 0x80)
		len--;
	return len;
}

bool
text_is_utf8(const char *s, size_t len)
{
	uint32_t c;

	for (size_t at = 0, n; at < len; at += n)
		if ((n = decode(s + at, len - at, &c)) == 0 || c == 0)
			return false;
	return true;
}

bool
text_is_id(const char *s)
{
	size_t len = strspn(s,
	    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_");

	return len > 0 && len <= 64 && s[len] == '\0' && s[0] != '-';
}

char *
text_plain(const char *text, size_t len)
{
	char *plain = text_repair(text, len), *to = plain;

	for (const char *at = plain; *at != '\0';)
		if (text_starts(at, "\033[")) {
			at += 2 + strspn(at + 2, "0123456789;?");
			at += isalpha((unsigned char)*at) != 0;
		} else
			*to++ = *at++;
	*to = '\0';
	return plain;
}
