/* The agent's plan. */

#include "toyond/chat/plan.h"
#include "lib/buf.h"
#include "lib/ipc/proto.h"
#include "toyond/chat/report.h"
#include "toyond/chat/ticket.h"

static struct buf text;
static bool offered, handed_off;
static bool stated; /* the text is what it offered, not just its last reply */
static bool broken; /* the next piece starts another reply */

void
plan_hear(const char *piece)
{
	if (offered)
		return;
	if (broken)
		buf_free(&text);
	broken = false;
	if (text.len <= CARD_PLAN_MAX)
		buf_adds(&text, piece);
}

void
plan_break(void)
{
	broken = true;
}

void
plan_offer(const char *plan)
{
	if (plan != NULL && !stated) {
		stated = true;
		buf_free(&text);
		buf_adds(&text, plan);
	}
	offered = true;
}

bool
plan_offered(void)
{
	return offered;
}

void
plan_hand_off(void)
{
	handed_off = true;
}

void
plan_raise(void)
{
	if (handed_off && !offered)
		return;

	buf_trim(&text);
	if (offered && text.len == 0)
		buf_adds(&text, "The agent wants to start, and gave no plan.");
	if (text.len > CARD_PLAN_MAX)
		report_text("note",
		    "The plan is over %zu KB; ask for a shorter one.",
		    CARD_PLAN_MAX / KB);
	else if (text.len > 0)
		ticket_raise("plan", buf_str(&text), NULL, NULL, NULL, NULL);
}

void
plan_forget(void)
{
	buf_free(&text);
	offered = stated = handed_off = broken = false;
}
