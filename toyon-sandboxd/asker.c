/* Whoever waits for an answer. */

#include <stdlib.h>

#include "lib/xmalloc.h"
#include "toyon-sandboxd/asker.h"

struct line engine_line;

static LIST_HEAD(, line) lines;

void
line_open(struct line *line, struct chan *chan)
{
	static uint64_t serial;

	line->serial = ++serial;
	line->chan = chan;
	LIST_INSERT_HEAD(&lines, line, entry);
}

void
line_close(struct line *line)
{
	if (line->chan != NULL)
		LIST_REMOVE(line, entry);
	chan_free(&line->chan);
}

struct asker
asker_of(const struct line *line, const struct msg *request)
{
	return (struct asker){ line->serial, request->id };
}

void
asker_send(struct asker asker, struct msg *m)
{
	struct line *line;

	LIST_FOREACH(line, &lines, entry)
		if (line->serial == asker.line)
			break;

	m->id = asker.id;
	chan_send(line != NULL ? line->chan : NULL, m);
}

void
asker_done(struct asker asker, const char *result)
{
	struct msg m = msg_new(MSG_DONE, 0);

	msg_put_list(&m, ARGV(result));
	asker_send(asker, &m);
}

void
asker_fail(struct asker asker, const char *format, ...)
{
	struct msg m = msg_new(MSG_FAILED, 0);
	char *why;

	XFORMAT(&why, format);
	msg_put_str(&m, why);
	asker_send(asker, &m);
	free(why);
}
