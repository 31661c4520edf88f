/* What the commands that show a card share. */

#ifndef TOYONCTL_CARDS_H
#define TOYONCTL_CARDS_H

#include "lib/json.h"

/*
 * Prints each command that answers the card, or the card row, with that id.
 * Those after the first are indented by that many columns.
 */
void cards_print_how(const char *id, const json_t *card, int columns);

/* All of it, and how to answer. */
void cards_show(const json_t *card);

/* With nothing in it hidden. */
void cards_show_text(const char *);

/* Shows it, and at a terminal asks for the answer and gives it. */
void cards_offer_settings(const json_t *card);

#endif
