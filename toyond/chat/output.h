/* What a tool call has printed.  { 0 } is nothing yet. */

#ifndef TOYOND_CHAT_OUTPUT_H
#define TOYOND_CHAT_OUTPUT_H

#include "lib/buf.h"
#include "lib/json.h"

#define OUTPUT_MAX (64 * KB)

struct output {
	struct buf head; /* as much as can be shown */
	size_t size;	 /* of it all */
	size_t shown;	 /* the length of head when it was last given out */
};

/* Takes in what an ACP ToolCall or ToolCallUpdate has of it. */
void output_take(struct output *, const json_t *call);

/*
 * A new string with all that can be shown, or NULL.  Each row repeats the
 * last, so until the call has ended there is one only when it has doubled.
 */
json_t *output_show(struct output *, bool ended);

void output_free(struct output *);

#endif
