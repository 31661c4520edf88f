/* What a tool call has printed. */

#include <string.h>

#include "toyond/chat/decode.h"
#include "toyond/chat/output.h"

/* One byte more than is shown tells whether the cut is inside a character. */
static void
add(struct output *o, const char *text)
{
	buf_add(&o->head, text, strnlen(text, OUTPUT_MAX + 1 - o->head.len));
	o->size += strlen(text);
}

static void
take_whole(struct output *o, const json_t *content)
{
	struct output whole = { .shown = o->shown };
	json_t *item;
	size_t i;

	json_array_foreach(content, i, item) {
		const char *text = json_get_string(json_object_get(item,
						       "content"),
		    "text");

		if (text == NULL)
			continue;
		add(&whole, whole.size > 0 ? "\n" : "");
		add(&whole, text);
	}
	if (whole.size > 0) {
		output_free(o);
		*o = whole;
	} else
		output_free(&whole);
}

/* ACP has all of it in each update.  Codex sends each piece once, aside. */
void
output_take(struct output *o, const json_t *call)
{
	const json_t *meta = json_object_get(call, "_meta");
	const char *piece = json_get_string(json_object_get(meta,
						"terminal_output_delta"),
	    "data");

	if (piece != NULL)
		add(o, piece);
	take_whole(o, json_object_get(call, "content"));
}

json_t *
output_show(struct output *o, bool ended)
{
	if (o->size == 0 || (!ended && o->head.len < 2 * o->shown))
		return NULL;
	o->shown = o->head.len;
	return decode_head(buf_str(&o->head), o->size, OUTPUT_MAX);
}

void
output_free(struct output *o)
{
	buf_free(&o->head);
	*o = (struct output){ 0 };
}
