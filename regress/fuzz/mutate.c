/*
 * Changes that keep a script of lines, or the JSON in it, well formed.  Half of
 * all changes are libFuzzer's own.
 */

#include <stdint.h>

#include "regress/fuzz/fuzz.h"

size_t LLVMFuzzerMutate(uint8_t *, size_t len, size_t max);
size_t LLVMFuzzerCustomMutator(uint8_t *, size_t, size_t, unsigned);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *, size_t, const uint8_t *,
    size_t, uint8_t *, size_t, unsigned);

static const char *const odd_values[] = { "null", "true", "false", "0", "1",
	"-1", "1.5", "1e308", "4294967296", "9223372036854775807",
	"-9223372036854775808", "[]", "{}", "[null]", "[{}]", "[[]]", "[\"\"]",
	"{\"\":\"\"}", "\"\"", "\"/\"", "\"..\"", "\"-x\"", "\"\\n\"",
	"\"\\u0000\"", "\"\\ud83d\"", "\"\\u001b[2J\\u202e\"", "\"%s%n\"" };

static size_t
below(size_t limit, unsigned *seed)
{
	return limit > 0 ? (size_t)rand_r(seed) % limit : 0;
}

static struct bytes
any_line(struct bytes all, unsigned *seed)
{
	size_t start = below(all.len, seed), end = start;

	while (start > 0 && all.at[start - 1] != '\n')
		start--;
	while (end < all.len && all.at[end++] != '\n')
		continue;
	return (struct bytes){ all.at + start, end - start };
}

/* What follows some key, up to the comma or the bracket that ends it. */
static struct bytes
any_value(struct bytes all, unsigned *seed)
{
	size_t skipped = below(all.len, seed), len = 0;
	bool quoted = false;
	int depth = 0;

	all = (struct bytes){ all.at + skipped, all.len - skipped };
	fuzz_cut_bytes(&all, "\":");
	for (; len < all.len && all.at[len] != '\n'; len++) {
		char c = all.at[len];

		quoted ^= c == '"' && (len == 0 || all.at[len - 1] != '\\');
		if (quoted)
			continue;
		depth += (c == '[' || c == '{') - (c == ']' || c == '}');
		if (depth < 0 || (depth == 0 && c == ','))
			break;
	}
	return (struct bytes){ all.at, len };
}

/* Writes all to out, with new in the place of old, which is a part of all. */
static size_t
replace(struct bytes all, struct bytes old, struct bytes new, uint8_t *out,
    size_t max)
{
	struct buf changed = { 0 };
	size_t before = (size_t)(old.at - all.at), len;

	buf_add(&changed, all.at, before);
	buf_add(&changed, new.at, new.len);
	buf_add(&changed, old.at + old.len, all.len - before - old.len);
	memcpy(out, changed.data, len = changed.len < max ? changed.len : max);
	buf_free(&changed);
	return len;
}

size_t
LLVMFuzzerCustomMutator(uint8_t *data, size_t len, size_t max, unsigned seed)
{
	const char *odd = odd_values[below(nitems(odd_values), &seed)];
	struct bytes all = { (char *)data, len }, line = any_line(all, &seed);
	struct bytes value = any_value(all, &seed);
	size_t choice = below(10, &seed);

	if (choice < 2 && value.len > 0)
		return replace(all, value, (struct bytes){ odd, strlen(odd) },
		    data, max);
	if (choice == 2 && value.len > 0)
		return replace(all, value, any_value(all, &seed), data, max);
	if (choice == 3 && line.len < len)
		return replace(all, line, (struct bytes){ "" }, data, max);
	if (choice == 4)
		return replace(all, (struct bytes){ line.at },
		    any_line(all, &seed), data, max);
	return LLVMFuzzerMutate(data, len, max);
}

size_t
LLVMFuzzerCustomCrossOver(const uint8_t *one, size_t one_len,
    const uint8_t *other, size_t other_len, uint8_t *out, size_t max,
    unsigned seed)
{
	struct bytes all = { (const char *)one, one_len };

	return replace(all, (struct bytes){ any_line(all, &seed).at },
	    any_line((struct bytes){ (const char *)other, other_len }, &seed),
	    out, max);
}
