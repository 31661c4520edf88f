/*
 * How far a handoff's piece has come.  Each has a key, which is stored with the
 * worktree that is made for it and in the row that delivers it, so a second
 * attempt finds what the first one did.
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/engine/chat/handoff.h"
#include "toyond/engine/chat/piece.h"
#include "toyond/engine/worktree/worktree.h"

void
piece_go_to(struct place *at, size_t index)
{
	at->piece = &at->h.pieces[index];
	at->number = index + 1;
	snprintf(at->key, sizeof(at->key), "%.32s-%zu", at->h.id, at->number);
}

bool
piece_locate(struct task *t, struct place *at)
{
	if ((at->card = card_of(t)) == NULL ||
	    !handoff_from_json(&at->h, at->card->detail)) {
		task_fail(t, 409, "the handoff no longer stands");
		return false;
	}
	piece_go_to(at, t->mark);
	return true;
}

struct worktree *
piece_recipient(const struct place *at)
{
	struct worktree *w;

	if (at->piece->to != TO_NEW)
		return worktree_by_id(at->piece->worktree);
	worktree_read_archive();
	TAILQ_FOREACH(w, &worktrees, entry)
		if (strcmp(w->piece, at->key) == 0)
			break;
	return w;
}

/* In a string the quotes would be escaped.  A torn line is dropped on load. */
bool
piece_has_arrived(const struct place *at)
{
	const struct worktree *w = piece_recipient(at);
	char *path, *field, *line = NULL;
	bool found = false;
	size_t size = 0;
	FILE *rows;

	if (at->piece->progress != PIECE_BEGUN || w == NULL)
		return at->piece->progress == PIECE_DELIVERED;

	field = xasprintf("\"piece\":\"%s\"", at->key);
	if ((rows = fopen(path = worktree_transcript(w), "re")) != NULL) {
		while (!found && getline(&line, &size, rows) != -1)
			found = strstr(line, field) != NULL &&
			    text_ends(line, "\n");
		fclose(rows);
	}
	free(line);
	free(path);
	free(field);
	return found;
}

void
piece_note_delivery(struct place *at)
{
	at->piece->worktree = piece_recipient(at)->id;
	at->piece->progress = PIECE_DELIVERED;
}

enum step
piece_store(struct task *t, struct place *at)
{
	char *text = handoff_text(&at->h, t->worktree);
	const char *why = card_revise(at->card, text, handoff_to_json(&at->h));

	free(text);
	return why == NULL ? STEP_NEXT : task_fail(t, 500, "%s", why);
}
