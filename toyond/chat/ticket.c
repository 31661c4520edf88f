/* The chat's end of its cards. */

#include <sys/queue.h>

#include <stdlib.h>
#include <string.h>

#include "lib/xmalloc.h"
#include "toyond/chat/report.h"
#include "toyond/chat/ticket.h"

struct ticket {
	LIST_ENTRY(ticket) entry;
	char *name;
	size_t size;
	ticket_fn *answered; /* NULL for an orphan */
	void *arg;
};

static LIST_HEAD(, ticket) tickets;
static size_t text_size;

static struct ticket *
add(char *name, size_t size, ticket_fn *answered, void *arg)
{
	struct ticket *t = xcalloc(1, sizeof(*t));

	*t = (struct ticket){
		.name = name, .size = size, .answered = answered, .arg = arg
	};
	text_size += size;
	LIST_INSERT_HEAD(&tickets, t, entry);
	return t;
}

static void
forget(struct ticket *t)
{
	LIST_REMOVE(t, entry);
	text_size -= t->size;
	free(t->name);
	free(t);
}

/* As JSON, where one character can take six. */
static size_t
size_of(const char *text, const struct strv *options, json_t *detail)
{
	json_t *card = json_pack("[o, o?, O?]", json_text(text),
	    options != NULL ? json_texts(options) : NULL, detail);
	size_t size = json_dumpb(card, NULL, 0, JSON_COMPACT);

	json_decref(card);
	return size;
}

struct ticket *
ticket_raise(const char *kind, const char *text, const struct strv *options,
    json_t *detail, ticket_fn *answered, void *arg)
{
	struct msg m = msg_new(MSG_CARD_RAISE, 0);
	char *encoded = json_dumps(detail, JSON_COMPACT);
	size_t size = size_of(text, options, detail);
	struct ticket *t = NULL;

	if (size <= TICKET_TEXT_MAX - text_size) {
		t = add(xasprintf("%08x%08x", arc4random(), arc4random()), size,
		    answered, arg);
		msg_put_str(&m, t->name);
		msg_put_str(&m, kind);
		msg_put_str(&m, text);
		msg_put_list(&m, options != NULL ? strv_list(options) : NULL);
		msg_put_str(&m, encoded != NULL ? encoded : "{}");
		report_send(&m);
	}
	json_decref(detail);
	free(encoded);
	return t;
}

void
ticket_withdraw(struct ticket *t, const char *why)
{
	struct msg m = msg_new(MSG_CARD_WITHDRAW, 0);

	if (t == NULL)
		return;
	msg_put_str(&m, t->name);
	msg_put_str(&m, why);
	report_send(&m);
	forget(t);
}

void
ticket_orphan(struct ticket *t)
{
	if (t != NULL)
		t->answered = NULL;
}

void
ticket_inherit(const char *name)
{
	add(xstrdup(name), 0, NULL, NULL);
}

bool
ticket_any_orphan(void)
{
	const struct ticket *t;

	LIST_FOREACH(t, &tickets, entry)
		if (t->answered == NULL)
			break;
	return t != NULL;
}

void
ticket_withdraw_orphans(const char *why)
{
	struct ticket *t, *next;

	LIST_FOREACH_SAFE(t, &tickets, entry, next)
		if (t->answered == NULL)
			ticket_withdraw(t, why);
}

bool
ticket_settle(const char *name, const char *option, const char *text)
{
	struct ticket *t, was;

	LIST_FOREACH(t, &tickets, entry)
		if (strcmp(t->name, name) == 0)
			break;

	/* The answer crossed our withdrawal, and comes too late. */
	if (t == NULL)
		return true;

	was = *t;
	forget(t);
	if (was.answered != NULL)
		was.answered(was.arg, option, text);
	return was.answered != NULL;
}
