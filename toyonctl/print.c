/* Standard output. */

#include <sys/param.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/log.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyonctl/print.h"

/* A longer cell pushes its own row aside, and no other. */
#define COLUMN_MAX 72

bool
print_to_terminal(void)
{
	static int known = -1;

	if (known == -1)
		known = isatty(STDOUT_FILENO);
	return known;
}

static bool
styled(void)
{
	const char *term, *no_color;

	if (!print_to_terminal())
		return false;
	term = getenv("TERM");
	no_color = getenv("NO_COLOR");
	return term != NULL && strcmp(term, "dumb") != 0 &&
	    (no_color == NULL || *no_color == '\0');
}

static void
put(enum style style, const char *visible)
{
	static const int codes[] = { [STYLE_BOLD] = 1,
		[STYLE_FAINT] = 2,
		[STYLE_RED] = 31,
		[STYLE_GREEN] = 32,
		[STYLE_YELLOW] = 33,
		[STYLE_CYAN] = 36 };

	if (style != STYLE_PLAIN && *visible != '\0' && styled())
		printf("\033[%dm%s\033[m", codes[style], visible);
	else
		fputs(visible, stdout);
}

void
print_text(enum style style, const char *text, size_t len)
{
	char *visible = text_visible(text, len, true);

	put(style, visible);
	free(visible);
}

void
print_line(const char *format, ...)
{
	char *line, *visible;

	XFORMAT(&line, format);
	visible = text_visible(line, strlen(line), false);
	puts(visible);
	free(visible);
	free(line);
}

void
print_indented(enum style style, const char *text, int columns)
{
	for (;;) {
		size_t len = strcspn(text, "\n");

		print_text(style, text, len);
		putchar('\n');
		text += len + (text[len] == '\n');
		if (*text == '\0')
			return;
		printf("%*s", *text != '\n' ? columns : 0, "");
	}
}

/* JSON leaves some control characters as they are, unless it is all ASCII. */
static void
dump(json_t *value, size_t terminal_layout)
{
	json_dumpf(value, stdout,
	    JSON_ENCODE_ANY |
		(print_to_terminal() ? terminal_layout | JSON_ENSURE_ASCII :
				       JSON_COMPACT));
	putchar('\n');
	json_decref(value);
}

void
print_json(json_t *value)
{
	dump(value, JSON_INDENT(2));
}

void
print_json_line(json_t *value)
{
	dump(value, JSON_COMPACT);
}

void
print_paths(FILE *to, const json_t *paths, size_t most, size_t count)
{
	for (size_t i = 0; i < json_array_size(paths) && i < most; i++) {
		const json_t *path = json_array_get(paths, i);
		char *visible = text_visible(json_string_value(path),
		    json_string_length(path), false);

		fprintf(to, "  %s\n", visible);
		free(visible);
	}
	if (count > most)
		fprintf(to, "  and %zu more\n", count - most);
}

void
print_flush(void)
{
	if (fflush(stdout) == EOF || ferror(stdout))
		fatal("cannot write the output");
}

const char *
print_field(const json_t *object, const char *key)
{
	const char *value = json_get_string(object, key);

	return value != NULL ? value : "";
}

void
print_add_row(struct table *table, const char *const *cells)
{
	for (size_t i = 0; i < table->columns; i++) {
		char *visible = text_visible(cells[i], strlen(cells[i]), false);

		strv_add(&table->cells, visible);
		free(visible);
	}
}

static size_t
characters(const char *utf8)
{
	size_t count = 0;

	for (; *utf8 != '\0'; utf8++)
		count += (*utf8 & 0xc0) != 0x80;
	return count;
}

static void
put_row(char *const *cells, const size_t *widths, size_t n, enum style style)
{
	while (n > 1 && *cells[n - 1] == '\0')
		n--;

	for (size_t i = 0; i < n; i++) {
		size_t spare = widths[i] - MIN(widths[i], characters(cells[i]));

		put(style, cells[i]);
		if (i + 1 < n)
			printf("%*s", (int)spare + 2, "");
	}
	putchar('\n');
}

void
print_table(struct table *table)
{
	size_t *widths = xcalloc(table->columns, sizeof(*widths));

	for (size_t i = 0; i < table->cells.n; i++) {
		size_t *width = &widths[i % table->columns];
		size_t len = characters(table->cells.v[i]);

		if (len > *width && len <= COLUMN_MAX)
			*width = len;
	}
	for (size_t i = 0; i < table->cells.n; i += table->columns)
		put_row(&table->cells.v[i], widths, table->columns,
		    i == 0 && table->headed ? STYLE_FAINT : STYLE_PLAIN);

	strv_free(&table->cells);
	free(widths);
}
