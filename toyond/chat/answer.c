/* The user's answers to the chat's cards. */

#include <string.h>

#include "lib/buf.h"
#include "toyond/chat/answer.h"
#include "toyond/chat/decode.h"
#include "toyond/chat/queue.h"
#include "toyond/chat/report.h"
#include "toyond/chat/ticket.h"

#define QUOTE_MAX (64 * KB)

static bool
is(const char *word, const char *wanted)
{
	return strcmp(word, wanted) == 0;
}

static const char *
verdict_of(const struct answer *a)
{
	if (is(a->kind, "question"))
		return "You were stopped while this question of yours waited. "
		       "Go on, now that the user has answered it.";
	if (is(a->option, "allow"))
		return "You were stopped while this request of yours waited, "
		       "so it was not carried out. The user has now allowed "
		       "it: make exactly the same request again, and go on.";
	if (is(a->option, "deny"))
		return "You were stopped while this request of yours waited. "
		       "The user has now denied it: go on without it.";
	if (is(a->option, "revise"))
		return "The user wants your plan revised. Change nothing yet, "
		       "and offer the whole plan again.";
	return "The user has approved your plan, whatever a tool told you. "
	       "Plan mode is over and the worktree is writable: carry the plan "
	       "out now.";
}

bool
answer_take(const struct answer *a)
{
	struct buf note = { 0 };
	json_t *quote;
	bool stored;

	if (report_try_row("answer",
		json_pack("{so so so*}", "card", json_text(a->card), "option",
		    json_text(a->option), "text",
		    *a->text != '\0' ? json_text(a->text) : NULL)) == -1)
		return false;
	if (ticket_settle(a->ticket, a->option, a->text))
		return true;

	quote = decode_excerpt(a->asked, QUOTE_MAX);
	buf_addf(&note, "%s\n\n%s", verdict_of(a), json_string_value(quote));
	if (is(a->kind, "question") && !is(a->option, "reply"))
		buf_addf(&note, "\n\nThe user chose: %s", a->option);
	if (*a->text != '\0')
		buf_addf(&note, "\n\nThe user said: %s", a->text);

	stored = queue_add_answer(buf_str(&note),
	    is(a->kind, "permission") && is(a->option, "allow") ? a->asked :
								  NULL);
	if (!stored)
		ticket_inherit(a->ticket);
	json_decref(quote);
	buf_free(&note);
	return stored;
}
