/*
 * Handoffs: an agent proposes pieces of work on a card, and the user's approval
 * starts them.  The card's record is all the state there is, so an approval
 * that was cut short goes on where it was when it is given again.
 */

#ifndef ENGINE_HANDOFF_H
#define ENGINE_HANDOFF_H

#include "toyond/engine/chat/card.h"

enum destination {
	TO_HERE,
	TO_NEW,
	TO_WORKTREE,
	TO_COUNT
};

enum progress {
	PIECE_PROPOSED,
	PIECE_BEGUN, /* its worktree may have been made, and it may be there */
	PIECE_DELIVERED,
	PIECE_COUNT
};

struct piece {
	const char *title, *text;
	enum destination to;
	const char *project;  /* its main checkout */
	const char *worktree; /* an id; for TO_NEW, "" until it is known */
	enum mode mode;	      /* in which the card says that it will run */
	enum progress progress;
};

/* It owns no string: they are a message's or a card's. */
struct handoff {
	const char *id; /* stays when another card takes this one's place */
	const char *plan;
	enum mode mode; /* of the sender's chat */
	struct piece pieces[HANDOFF_PIECES_MAX];
	size_t count;
};

/* handoff.c: for MSG_TOOL_HANDOFF, from the chat of this worktree. */
bool handoff_handle(void *worktree, struct msg *);

/* The mode that a piece would be given now. */
enum mode handoff_mode(const struct piece *, const struct worktree *sender);

/*
 * Raises a card, with the modes as they are now.  If it cannot, returns NULL
 * and sets *why as store_save does.
 */
struct card *handoff_raise(struct handoff *, struct worktree *sender,
    const char **why);

/* handoff_card.c: TO_COUNT if there is no such destination. */
enum destination handoff_destination(const char *name);

/* A card's text and detail, which the caller frees, and the way back. */
char *handoff_text(const struct handoff *, const struct worktree *sender);
json_t *handoff_to_json(const struct handoff *);
bool handoff_from_json(struct handoff *, json_t *);

/* handoff_answer.c */
extern step_fn *const handoff_answer[];

#endif
