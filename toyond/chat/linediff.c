/* The lines in which two texts differ. */

#include <sys/param.h>

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "lib/xmalloc.h"
#include "toyond/chat/linediff.h"

#define CONTEXT 3

/* Past this, all between the first change and the last shows as replaced. */
#define CELLS_MAX (4 * MB)

struct line {
	const char *text;
	size_t len; /* with its newline */
	bool changed;
};

struct side {
	struct line *lines;
	size_t count;
};

static struct side
split(const char *text)
{
	struct side side = { 0 };
	size_t most = 1;

	for (const char *c = text; *c != '\0'; c++)
		most += *c == '\n';
	side.lines = xcalloc(most, sizeof(*side.lines));

	for (size_t len; *text != '\0'; text += len) {
		len = strcspn(text, "\n");
		len += text[len] == '\n';
		side.lines[side.count++] = (struct line){ text, len, true };
	}
	return side;
}

static bool
same(const struct line *a, const struct line *b)
{
	return a->len == b->len && memcmp(a->text, b->text, a->len) == 0;
}

/* Marks the longest common subsequence as unchanged. */
static void
match_middle(struct line *a, size_t n, struct line *b, size_t m)
{
	uint16_t *longest = xcalloc((n + 1) * (m + 1), sizeof(*longest));
	size_t row = m + 1;

	for (size_t i = n; i-- > 0;) {
		for (size_t j = m; j-- > 0;) {
			uint16_t *at = &longest[i * row + j];

			*at = (uint16_t)(same(&a[i], &b[j]) ?
				at[row + 1] + 1 :
				MAX(at[row], at[1]));
		}
	}
	for (size_t i = 0, j = 0; i < n && j < m;) {
		if (same(&a[i], &b[j]))
			a[i++].changed = b[j++].changed = false;
		else if (longest[(i + 1) * row + j] >= longest[i * row + j + 1])
			i++;
		else
			j++;
	}
	free(longest);
}

static void
match(struct line *a, size_t n, struct line *b, size_t m)
{
	for (; n > 0 && m > 0 && same(a, b); n--, m--)
		a++->changed = b++->changed = false;
	while (n > 0 && m > 0 && same(&a[n - 1], &b[m - 1]))
		a[--n].changed = b[--m].changed = false;
	if (n + 1 <= CELLS_MAX / (m + 1))
		match_middle(a, n, b, m);
}

static void
add_line(struct buf *out, const char *mark, const struct line *line)
{
	buf_adds(out, mark);
	buf_add(out, line->text, line->len);
	if (line->text[line->len - 1] != '\n')
		buf_adds(out, "\n");
}

static void
add_unchanged(struct buf *out, const struct line *lines, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (i < CONTEXT || count - i <= CONTEXT)
			add_line(out, " ", &lines[i]);
		else if (i == CONTEXT)
			buf_addf(out, "@@ %zu unchanged @@\n",
			    count - CONTEXT - CONTEXT);
}

void
linediff_add(struct buf *out, const char *old, const char *new)
{
	struct side a = split(old), b = split(new);

	match(a.lines, a.count, b.lines, b.count);
	for (size_t i = 0, j = 0, from; i < a.count || j < b.count;) {
		while (i < a.count && a.lines[i].changed)
			add_line(out, "-", &a.lines[i++]);
		while (j < b.count && b.lines[j].changed)
			add_line(out, "+", &b.lines[j++]);

		for (from = i; i < a.count && j < b.count &&
		     !a.lines[i].changed && !b.lines[j].changed;
		     j++)
			i++;
		add_unchanged(out, &a.lines[from], i - from);
	}
	free(a.lines);
	free(b.lines);
}
