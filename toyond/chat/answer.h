/* The user's answers to the chat's cards. */

#ifndef TOYOND_CHAT_ANSWER_H
#define TOYOND_CHAT_ANSWER_H

#include <stdbool.h>

struct answer {
	const char *card; /* its id */
	const char *ticket, *kind;
	const char *asked; /* the card's text */
	const char *option;
	const char *text; /* or "" */
};

/*
 * Gives it to the request that waits, or else stores it as a note that starts a
 * turn.  Returns false, with errno set, if that could not be stored.
 */
bool answer_take(const struct answer *);

#endif
