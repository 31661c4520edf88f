/* pair: signing another device in. */

#include <stdio.h>
#include <string.h>

#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

/* The blank margin that a reader needs, in modules. */
#define QUIET 4

/* Black on white, whatever the terminal's own colours. */
#define INK "\033[38;5;16;48;5;231m"
#define NO_INK "\033[0m"

static bool
is_dark(const json_t *rows, int x, int y)
{
	const char *row = y >= 0 ?
	    json_string_value(json_array_get(rows, (size_t)y)) :
	    NULL;

	return row != NULL && x >= 0 && (size_t)x < strlen(row) &&
	    row[x] == '1';
}

/* A character is twice as high as it is wide, and so shows two rows. */
static void
show_code(const json_t *rows)
{
	static const char *const blocks[] = { " ", "\xe2\x96\x80",
		"\xe2\x96\x84", "\xe2\x96\x88" };
	int end = (int)json_array_size(rows) + QUIET;

	for (int y = -QUIET; y < end; y += 2) {
		fputs(print_to_terminal() ? INK : "", stdout);
		for (int x = -QUIET; x < end; x++)
			fputs(blocks[is_dark(rows, x, y) +
				  2 * is_dark(rows, x, y + 1)],
			    stdout);
		puts(print_to_terminal() ? NO_INK : "");
	}
}

static void
show_pairing(json_t *pairing)
{
	show_code(json_object_get(pairing, "qr"));
	puts("\nScan this on the other device, or open the link there.  It "
	     "works once,\n"
	     "within five minutes, and gives all that you can do in Toyon.\n");
	print_line("  %s", print_field(pairing, "url"));
}

static int
run_pair(const struct args *args)
{
	api_report(args, (struct request){ "POST", "pair" }, show_pairing);
	return 0;
}

const struct cmd cmd_pair = {
	.name = "pair",
	.summary = "Sign another device in, by a QR code",
	.details = "Needs remote access: see toyonctl help remote.",
	.options = WITH(JSON),
	.run = run_pair,
};
