/* Showing a card, and how to answer it. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <termios.h>
#include <unistd.h>

#include "lib/text.h"
#include "toyonctl/api.h"
#include "toyonctl/cards.h"
#include "toyonctl/print.h"
#include "toyonctl/terminal.h"

#define HOW "To answer: "

/* A line each: pasted with bars between, the agent's words would be run. */
void
cards_print_how(const char *id, const json_t *card, int columns)
{
	json_t *option;
	size_t i;

	json_array_foreach(json_object_get(card, "options"), i, option) {
		const char *word = json_string_value(option);
		char *quoted = text_quoted(word != NULL ? word : "");

		printf("%*s", i > 0 ? columns : 0, "");
		print_line("toyonctl answer %s %s%s%s", id,
		    word != NULL && *word == '-' ? "-- " : "", quoted,
		    strcmp(quoted, "reply") == 0 ? " TEXT" : "");
		free(quoted);
	}
}

/* Its text is indented, so that no line of it can pass for one of ours. */
void
cards_show(const json_t *card)
{
	const char *id = print_field(card, "id");
	const char *about = print_field(card, "worktree");
	char *text = text_exposed(print_field(card, "text"));

	print_text(STYLE_BOLD, id, strlen(id));
	print_line("  %s, for %s", print_field(card, "kind"),
	    *about != '\0' ? about : print_field(card, "project"));
	fputs("    ", stdout);
	print_indented(STYLE_PLAIN, text, 4);
	fputs(HOW, stdout);
	cards_print_how(id, card, strlen(HOW));
	free(text);
}

/* Returns the option that was typed, or NULL for none. */
static const char *
ask_approval(void)
{
	char *line = NULL;
	const char *option = NULL;
	size_t size = 0;

	/* What was typed before the card showed is no answer to it. */
	tcflush(STDIN_FILENO, TCIFLUSH);
	fputs("Approve these settings?  [y]es, [n]o, or Enter to decide "
	      "later: ",
	    stdout);
	print_flush();
	if (getline(&line, &size, stdin) == -1)
		putchar('\n');
	else {
		line[strcspn(line, " \r\n")] = '\0';
		if (strcasecmp(line, "y") == 0 || strcasecmp(line, "yes") == 0)
			option = "approve";
		if (strcasecmp(line, "n") == 0 || strcasecmp(line, "no") == 0)
			option = "decline";
	}
	free(line);
	return option;
}

void
cards_show_text(const char *raw)
{
	char *text = text_exposed(raw);

	print_indented(STYLE_PLAIN, text, 0);
	free(text);
}

void
cards_offer_settings(const json_t *card)
{
	const char *id = print_field(card, "id"), *option;
	struct request request = { "POST", "cards", id, "answer" };

	cards_show_text(print_field(card, "text"));
	putchar('\n');
	if (terminal_is_ours() && (option = ask_approval()) != NULL) {
		api_set(&request, "option", option);
		json_decref(api_json(request));
	} else {
		fputs(HOW, stdout);
		cards_print_how(id, card, strlen(HOW));
	}
	putchar('\n');
}
