/* A handoff as its card has it: the text to read, and the same in parts. */

#include <string.h>

#include "lib/terms/mode.h"
#include "lib/text.h"
#include "toyond/engine/chat/handoff.h"
#include "toyond/engine/worktree/worktree.h"

static const char *const destinations[] = { "here", "new", "worktree" };
static const char *const progresses[] = { "proposed", "begun", "delivered" };

enum destination
handoff_destination(const char *name)
{
	return text_index(name, destinations, TO_COUNT);
}

/* The sender can read its own card, so it has no title from another project. */
static void
add_destination(struct buf *out, const struct handoff *h, const struct piece *p,
    const struct worktree *sender)
{
	const struct worktree *w = worktree_by_id(p->worktree);
	bool foreign = strcmp(p->project, sender->project->root) != 0;

	if (p->to == TO_HERE)
		buf_adds(out, "this worktree");
	else if (p->to == TO_NEW && w == NULL)
		buf_adds(out, "a new worktree");
	else
		buf_addf(out, "the worktree %s", p->worktree);

	if (foreign)
		buf_addf(out, " in another project, %s", p->project);
	else if (p->to != TO_HERE && w != NULL)
		buf_addf(out, " (%s)", w->branch);

	if (p->to == TO_HERE && h->mode == MODE_PLAN)
		buf_adds(out, ", which leaves plan and works");
	else
		buf_adds(out, ",");
	buf_addf(out, " in %s mode", mode_name(p->mode));
}

/*
 * With its length, so that no line of the text can pass for the next heading.
 */
static void
add_passage(struct buf *out, const char *text)
{
	size_t lines = 1;

	for (const char *at = text; *at != '\0'; at++)
		lines += at[0] == '\n' && at[1] != '\0';
	buf_addf(out, " (%zu line%s) ==\n%s%s", lines, lines > 1 ? "s" : "",
	    text, text_ends(text, "\n") ? "" : "\n");
}

/* All that Toyon vouches for comes before the first word of the agent's. */
char *
handoff_text(const struct handoff *h, const struct worktree *sender)
{
	struct buf out = { 0 };
	char *text;

	buf_adds(&out, "The agent proposes to hand off work.\n");
	for (size_t i = 0; i < h->count; i++) {
		const struct piece *p = &h->pieces[i];

		buf_addf(&out, "Piece %zu %s to ", i + 1,
		    p->progress == PIECE_DELIVERED ? "has already gone" :
						     "goes");
		add_destination(&out, h, p, sender);
		buf_adds(&out, ".\n");
	}

	buf_adds(&out, "All that follows is in the agent's words.\n\n== Plan");
	add_passage(&out, h->plan);
	for (size_t i = 0; i < h->count; i++) {
		buf_addf(&out, "\n== Piece %zu: %s", i + 1, h->pieces[i].title);
		add_passage(&out, h->pieces[i].text);
	}

	text = text_exposed(buf_str(&out));
	buf_free(&out);
	return text;
}

json_t *
handoff_to_json(const struct handoff *h)
{
	json_t *pieces = json_array();

	for (const struct piece *p = h->pieces; p < h->pieces + h->count; p++)
		json_array_append_new(pieces,
		    json_pack("{so so ss so ss? ss ss}", "title",
			json_text(p->title), "text", json_text(p->text), "to",
			destinations[p->to], "project", json_text(p->project),
			"worktree", *p->worktree != '\0' ? p->worktree : NULL,
			"mode", mode_name(p->mode), "progress",
			progresses[p->progress]));
	return json_pack("{ss so ss so}", "handoff", h->id, "plan",
	    json_text(h->plan), "mode", mode_name(h->mode), "pieces", pieces);
}

static bool
piece_from_json(struct piece *p, json_t *value)
{
	const char *to, *mode, *progress;

	if (json_unpack(value, "{ss ss ss ss ss ss}", "title", &p->title,
		"text", &p->text, "to", &to, "project", &p->project, "mode",
		&mode, "progress", &progress) == -1)
		return false;

	if ((p->worktree = json_get_string(value, "worktree")) == NULL)
		p->worktree = "";
	p->to = handoff_destination(to);
	p->mode = mode_find(mode);
	p->progress = text_index(progress, progresses, PIECE_COUNT);
	return p->to != TO_COUNT && p->mode != MODE_COUNT &&
	    p->progress != PIECE_COUNT;
}

bool
handoff_from_json(struct handoff *h, json_t *value)
{
	const char *mode;
	json_t *pieces;

	if (json_unpack(value, "{ss ss ss so}", "handoff", &h->id, "plan",
		&h->plan, "mode", &mode, "pieces", &pieces) == -1 ||
	    (h->mode = mode_find(mode)) == MODE_COUNT ||
	    (h->count = json_array_size(pieces)) > HANDOFF_PIECES_MAX)
		return false;

	for (size_t i = 0; i < h->count; i++)
		if (!piece_from_json(&h->pieces[i], json_array_get(pieces, i)))
			return false;
	return true;
}
