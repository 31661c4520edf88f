/* Taking an input apart, and the checks that several targets make. */

#include "lib/json.h"
#include "lib/terms/host.h"
#include "regress/fuzz/fuzz.h"

char *
fuzz_cut(char **text, const char *mark)
{
	char *start = *text, *end = strstr(start, mark);

	*text = end != NULL ? end + strlen(mark) : start + strlen(start);
	if (end != NULL)
		*end = '\0';
	return start;
}

struct bytes
fuzz_cut_bytes(struct bytes *all, const char *mark)
{
	const char *end = memmem(all->at, all->len, mark, strlen(mark));
	struct bytes piece = { all->at,
		end != NULL ? (size_t)(end - all->at) : all->len };
	size_t used = piece.len + (end != NULL ? strlen(mark) : 0);

	all->at += used;
	all->len -= used;
	return piece;
}

unsigned
fuzz_byte(struct bytes *all)
{
	if (all->len == 0)
		return 0;
	all->len--;
	return (unsigned char)*all->at++;
}

bool
fuzz_is_utf8(const char *text, size_t len)
{
	json_t *string = json_stringn(text, len);
	bool is = string != NULL;

	json_decref(string);
	return is;
}

bool
fuzz_is_harmless(const char *text, size_t len, const char *but)
{
	const unsigned char *p = (const unsigned char *)text;

	if (!fuzz_is_utf8(text, len))
		return false;
	for (size_t i = 0; i < len; i++) {
		unsigned two = p[i] == 0xe2 ? p[i + 1] << 8 | p[i + 2] : 0;

		if (p[i] == 0 || p[i] == 0x7f ||
		    (p[i] < 0x20 && strchr(but, p[i]) == NULL) ||
		    (p[i] == 0xc2 && p[i + 1] < 0xa0) ||
		    (two >= 0x80aa && two <= 0x80ae) ||
		    (two >= 0x81a6 && two <= 0x81a9))
			return false;
	}
	return true;
}

void
fuzz_ensure_rules(const struct strv *rules)
{
	STRV_FOREACH(rule, rules) {
		const char *why;
		char *again = host_rule_clean(rule, &why);

		ENSURE(again != NULL && strcmp(again, rule) == 0);
		free(again);
	}
}
