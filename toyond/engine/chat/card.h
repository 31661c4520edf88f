/*
 * Cards: questions that wait for the user.  They are stored, so they outlast a
 * restart, and only a request that has the token can answer one.
 */

#ifndef ENGINE_CARD_H
#define ENGINE_CARD_H

#include "toyond/engine/task.h"

/* That one worktree may have open. */
#define CARDS_MAX 64

struct card_kind {
	const char *name;

	/*
	 * What an answer sets going.  The task has the card's project and
	 * worktree, and the arguments "card", "option" and perhaps "text".  The
	 * card stays open, and can be answered again, if it fails before the
	 * step card_settle; and it ends with card_reply.
	 */
	step_fn *const *steps;

	bool aside; /* turns go on while it waits */
};

struct card {
	TAILQ_ENTRY(card) entry;
	char *id;
	const struct card_kind *kind;
	struct project *project;
	struct worktree *worktree; /* NULL if it is about the project */
	char *text;		   /* all that the user has to read, uncut */
	struct strv options;
	json_t *detail; /* an object: the same in parts, as the kind has them */
	int64_t created;
	uint32_t answering; /* the task that has the first answer, or 0 */
};

/* Oldest first. */
TAILQ_HEAD(card_list, card);
extern struct card_list cards;

void card_load_all(void);

/* NULL if there is no such kind. */
const struct card_kind *card_kind_find(const char *name);

/*
 * Stores a card and, for a worktree, writes its row.  Takes detail.  If it
 * cannot, returns NULL and sets *why as store_save does.
 */
struct card *card_raise(const char *kind, struct project *, struct worktree *,
    const char *text, const char *const *options, json_t *detail,
    const char **why);

/* Stores a new text and detail, which it takes.  Returns as store_save does. */
const char *card_revise(struct card *, const char *text, json_t *detail);

/* The oldest of a kind, or of any if kind is NULL, for just this worktree. */
struct card *card_first(const struct project *, const struct worktree *,
    const char *kind);

/* Whether the worktree can do nothing until one of its cards is answered. */
bool card_holds_up(const struct worktree *);

/* By its id or a unique prefix, or NULL. */
struct card *card_find(const char *prefix);

/* The card that a task is answering; NULL once it is settled or withdrawn. */
struct card *card_of(const struct task *);

/*
 * The question no longer stands.  A worktree's chat is told why, unless NULL.
 */
void card_withdraw(struct card *, const char *why);

/* The same for each that card_first would find, of any kind. */
void card_withdraw_all(const struct project *, const struct worktree *,
    const char *why);

/* Steps: the first writes the answer's row and removes the card. */
step_fn card_settle, card_reply;

/* As the API shows it. */
json_t *card_to_json(const struct card *);

#endif
