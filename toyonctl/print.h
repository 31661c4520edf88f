/*
 * Standard output.  Text from agents and repositories must not steer the
 * user's terminal, so all that is printed for a person goes through here.
 */

#ifndef TOYONCTL_PRINT_H
#define TOYONCTL_PRINT_H

#include <stdio.h>

#include "lib/json.h"

#define PATHS_SHOWN 20 /* of a list that may be long */

enum style {
	STYLE_PLAIN,
	STYLE_BOLD,
	STYLE_FAINT,
	STYLE_RED,
	STYLE_GREEN,
	STYLE_YELLOW,
	STYLE_CYAN
};

bool print_to_terminal(void);

/* Control characters are spelt out.  Styles apply on a terminal only. */
void print_text(enum style, const char *, size_t len);

/* The same as one line, whatever newlines the arguments hold. */
void print_line(const char *, ...) PRINTF_LIKE(1, 2);

/* Text of several lines, each after the first indented by that many columns. */
void print_indented(enum style, const char *, int columns);

/*
 * A line for each of the first paths, up to most.  count is how many there are,
 * of which the array may have only some.
 */
void print_paths(FILE *, const json_t *paths, size_t most, size_t count);

/* These take the reference.  The first may use several lines on a terminal. */
void print_json(json_t *);
void print_json_line(json_t *);

/* Fatal if any output could not be written. */
void print_flush(void);

/* The string under key, or "".  The object keeps it. */
const char *print_field(const json_t *object, const char *key);

/* Rows whose columns line up.  Start one as { .columns = N }. */
struct table {
	size_t columns;
	bool headed; /* its first row names the columns */
	struct strv cells;
};

/* Copies a cell for each column. */
void print_add_row(struct table *, const char *const *cells);

/* Prints the rows, and frees them. */
void print_table(struct table *);

#endif
