/* Judging the handoff that an agent proposes, and raising its card. */

#include <stdlib.h>
#include <string.h>

#include "lib/xmalloc.h"
#include "toyond/engine/chat/handoff.h"
#include "toyond/engine/store.h"
#include "toyond/engine/worktree/worktree.h"

#define TITLE_MAX 200

/* Of the card's text, which holds the plan and all the pieces. */
#define TEXT_MAX (256 * KB)

/* That one chat may have waiting. */
#define UNANSWERED_MAX 4

static bool
is_blank(const char *text)
{
	return text[strspn(text, " \t\r\n")] == '\0';
}

/*
 * The refusals name no project and no worktree, so an agent learns only of
 * those whose names it had already.
 */
static const char *
find_project(struct piece *p)
{
	const struct project *project, *found = NULL;
	size_t len = strlen(p->project);

	if (len > 1 && p->project[len - 1] == '/')
		len--;

	TAILQ_FOREACH(project, &projects, entry) {
		const char *name = p->project[0] == '/' ?
		    project->root :
		    strrchr(project->root, '/') + 1;

		if (project->closed || strlen(name) != len ||
		    strncmp(name, p->project, len) != 0)
			continue;
		if (found != NULL)
			return "that name is not enough; give the project's "
			       "whole path, or ask the user for it";
		found = project;
	}
	if (found == NULL)
		return "no open project has that path or name; ask the user "
		       "to open it in Toyon, or leave \"project\" out for "
		       "this one";
	p->project = found->root;
	return NULL;
}

static const char *
find_worktree(struct piece *p, const struct worktree *sender)
{
	const struct worktree *w = worktree_by_id(p->worktree);

	if (w == sender)
		return "that worktree is yours; use \"to\": \"here\"";
	if (w == NULL || w->phase != PHASE_READY)
		return "\"worktree\" must be the whole id of one that is open, "
		       "and not archived; the tool worktrees lists them";
	p->project = w->project->root;
	return NULL;
}

/* Fills in where it goes.  Returns NULL, or what is wrong with it. */
static const char *
resolve(struct piece *p, const struct worktree *sender)
{
	if (is_blank(p->title) || strlen(p->title) > TITLE_MAX ||
	    strpbrk(p->title, "\r\n") != NULL)
		return "\"title\" must be one line, of 1 to 200 bytes";
	if (is_blank(p->text))
		return "\"text\" must say what is to be done";
	if (p->to == TO_COUNT)
		return "\"to\" must be here, new or worktree";
	if (*p->project != '\0' && p->to != TO_NEW)
		return "\"project\" goes only with \"to\": \"new\"";
	if (*p->worktree != '\0' && p->to != TO_WORKTREE)
		return "\"worktree\" goes only with \"to\": \"worktree\"";

	if (p->to == TO_WORKTREE)
		return find_worktree(p, sender);
	if (*p->project != '\0')
		return find_project(p);
	p->project = sender->project->root;
	p->worktree = p->to == TO_HERE ? sender->id : "";
	return NULL;
}

static size_t
count_open(const struct worktree *w)
{
	const struct card *c;
	size_t count = 0;

	TAILQ_FOREACH(c, &cards, entry)
		count += c->worktree == w && c->kind->steps == handoff_answer;
	return count;
}

/* NULL, or what the agent must mend.  The caller frees. */
static char *
judge(struct handoff *h, const struct worktree *sender)
{
	const char *fault;
	char *text;
	size_t size;

	if (count_open(sender) >= UNANSWERED_MAX)
		return xasprintf("%d handoffs wait for the user already; end "
				 "your turn, so that they can be answered",
		    UNANSWERED_MAX);
	if (is_blank(h->plan))
		return xstrdup("\"plan\" must say what the pieces are for");
	for (size_t i = 0; i < h->count; i++)
		if ((fault = resolve(&h->pieces[i], sender)) != NULL)
			return xasprintf("piece %zu: %s", i + 1, fault);

	size = strlen(text = handoff_text(h, sender));
	free(text);
	if (size > TEXT_MAX)
		return xasprintf("the plan and the pieces come to %zu KB, and "
				 "a card holds %zu; shorten them",
		    (size + KB - 1) / KB, TEXT_MAX / KB);
	return NULL;
}

/* No work can be done in plan, and ask is the safer of the other two. */
enum mode
handoff_mode(const struct piece *p, const struct worktree *sender)
{
	const struct worktree *w = worktree_by_id(p->worktree);

	if (p->to != TO_HERE && w != NULL)
		return w->mode;
	return sender->mode == MODE_PLAN ? MODE_ASK : sender->mode;
}

struct card *
handoff_raise(struct handoff *h, struct worktree *sender, const char **why)
{
	struct card *c;
	char *text;

	h->mode = sender->mode;
	for (struct piece *p = h->pieces; p < h->pieces + h->count; p++)
		if (p->progress != PIECE_DELIVERED)
			p->mode = handoff_mode(p, sender);

	c = card_raise("handoff", sender->project, sender,
	    text = handoff_text(h, sender), ARGV("approve", "decline"),
	    handoff_to_json(h), why);
	free(text);
	return c;
}

static void
propose(struct handoff *h, struct worktree *sender, uint32_t call)
{
	char *fault = judge(h, sender), *id;
	const struct card *c;
	const char *why;

	if (fault != NULL) {
		mcp_answer(sender, call, true, fault);
		return;
	}

	h->id = id = store_new_id("cards");
	if ((c = handoff_raise(h, sender, &why)) == NULL)
		mcp_answer(sender, call, true, xstrdup(why));
	else
		mcp_answer(sender, call, false,
		    xasprintf("The user has been asked, on card %s. Nothing "
			      "has started. Do not begin the pieces; end your "
			      "turn, and you will be told the outcome.",
			c->id));
	free(id);
}

bool
handoff_handle(void *sender, struct msg *m)
{
	struct handoff h = { .plan = msg_get_str(m) };

	h.count = msg_get_below(m, HANDOFF_PIECES_MAX + 1);
	for (struct piece *p = h.pieces; p < h.pieces + h.count; p++) {
		p->title = msg_get_str(m);
		p->text = msg_get_str(m);
		p->to = handoff_destination(msg_get_str(m));
		p->project = msg_get_str(m);
		p->worktree = msg_get_str(m);
	}
	if (!msg_end(m) || h.count == 0)
		return false;

	propose(&h, sender, m->id);
	return true;
}
