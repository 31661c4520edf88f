/* cards: the questions that wait for the user. */

#include <stdio.h>

#include "toyonctl/api.h"
#include "toyonctl/cards.h"
#include "toyonctl/cmd.h"

static void
show_cards(json_t *cards)
{
	json_t *card;
	size_t i;

	if (json_array_size(cards) == 0)
		fputs("Nothing waits for an answer.\n", stderr);
	json_array_foreach(cards, i, card) {
		if (i > 0)
			putchar('\n');
		cards_show(card);
	}
}

static int
run_cards(const struct args *args)
{
	api_report(args,
	    args->operands.n > 0 ? api_worktree(args, "GET", "cards") :
				   (struct request){ "GET", "cards" },
	    show_cards);
	return 0;
}

const struct cmd cmd_cards = {
	.name = "cards",
	.operands = "[ID]",
	.summary = "Show the questions that wait for you",
	.options = WITH(JSON),
	.max = 1,
	.run = run_cards,
};
