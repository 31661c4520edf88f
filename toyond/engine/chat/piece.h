/* How far a handoff's piece has come. */

#ifndef ENGINE_PIECE_H
#define ENGINE_PIECE_H

#include "toyond/engine/chat/handoff.h"

/* What a step works on.  It is good until the card is next stored. */
struct place {
	struct card *card;
	struct handoff h;
	struct piece *piece;
	size_t number; /* from 1 */
	char key[64];
};

/* The piece that the task's mark names.  If false, the task has failed. */
bool piece_locate(struct task *, struct place *);
void piece_go_to(struct place *, size_t index);

/* NULL if it has gone, or has yet to be made. */
struct worktree *piece_recipient(const struct place *);

/* Whether its message is in the recipient's chat. */
bool piece_has_arrived(const struct place *);
void piece_note_delivery(struct place *);

/* Stores the card as the handoff now is, or fails the task. */
enum step piece_store(struct task *, struct place *);

#endif
