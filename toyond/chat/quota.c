/* What an agent may cost in one turn. */

#include "toyond/chat/quota.h"
#include "lib/ipc/proto.h"
#include "lib/system/process.h"
#include "toyond/chat/queue.h"

#define WRITTEN_MAX (128 * MB)
#define CHORES_MAX 200

/*
 * Each thing that is kept has a bound, but their product is large, and JSON can
 * take eighty times its length once parsed.  So the sum is measured.
 */
#define HEAP_MAX (256 * MB)
#define WEIGH_EVERY (256 * KB)

static size_t written, unweighed;
static unsigned chores;

void
quota_renew(void)
{
	written = chores = 0;
}

void
quota_wrote(size_t len)
{
	written += len;
}

void
quota_chore(void)
{
	chores++;
}

/* The user's messages are not the agent's doing. */
static bool
holds_too_much(size_t line)
{
	if ((unweighed += line) < WEIGH_EVERY)
		return false;
	unweighed = 0;
	return process_heap() > HEAP_MAX + queue_waiting() * MESSAGE_MAX;
}

const char *
quota_exceeded(size_t line)
{
	if (written > WRITTEN_MAX)
		return "added over 128 MB to the chat in one turn";
	if (chores > CHORES_MAX)
		return "changed its offers or its requests over 200 times in "
		       "one turn";
	if (holds_too_much(line))
		return "has over 256 MB of calls and requests under way";
	return NULL;
}
