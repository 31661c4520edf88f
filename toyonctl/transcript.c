/* A transcript, for a person to read. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/buf.h"
#include "lib/terms/remedy.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyonctl/cards.h"
#include "toyonctl/print.h"
#include "toyonctl/transcript.h"

#define MARGIN 9

/* An agent need not ever say that a call has ended. */
#define RUNNING_MAX 256

/* How one type of event is shown. */
struct voice {
	const char *type;
	const char *label;
	enum style label_style, text_style;
	void (*show)(struct transcript *, const struct voice *, const json_t *);
};

static void
end_row(struct transcript *t)
{
	if (t->in_line)
		putchar('\n');
	t->in_line = false;
	t->speaking = NULL;
}

static void
begin_row(struct transcript *t, const struct voice *voice)
{
	size_t len = strlen(voice->label);

	end_row(t);
	if (t->gap_due)
		putchar('\n');
	print_text(voice->label_style, voice->label, len);
	printf("%*s", MARGIN - (int)len, "");
	t->gap_due = false;
	t->in_line = true;
	t->speaking = voice;
}

static void
add_text(struct transcript *t, const char *text)
{
	while (*text != '\0') {
		size_t len = strcspn(text, "\n");

		if (len > 0 && !t->in_line)
			printf("%*s", MARGIN, "");
		print_text(t->speaking->text_style, text, len);
		text += len;
		if (!(t->in_line = *text != '\n'))
			putchar(*text++);
	}
}

static void
show_whole(struct transcript *t, const struct voice *voice, const json_t *event)
{
	begin_row(t, voice);
	add_text(t, print_field(event, "text"));
	end_row(t);
}

static void
show_piece(struct transcript *t, const struct voice *voice, const json_t *event)
{
	const char *text = print_field(event, "text");

	if (t->speaking != voice) {
		if (*(text += strspn(text, "\n")) == '\0')
			return;
		begin_row(t, voice);
	}
	add_text(t, text);
}

/* Begins a row that stays on one line, whatever the text holds. */
static void
begin_line(struct transcript *t, const struct voice *voice, const char *text)
{
	char *visible = text_visible(text, strlen(text), false);

	begin_row(t, voice);
	add_text(t, visible);
	free(visible);
}

/* Until then, its title may be no more than the name of the tool. */
static bool
tool_is_described(const json_t *event)
{
	const char *status = print_field(event, "status");
	bool edits = strcmp(print_field(event, "kind"), "edit") == 0;

	/* An edit can be under way before it has named its file. */
	return (strcmp(status, "pending") != 0 &&
		   !(edits && strcmp(status, "in_progress") == 0)) ||
	    json_object_get(event, "command") != NULL ||
	    json_object_get(event, "diffs") != NULL;
}

/* A call has many events.  Its line stays open, to be marked if it fails. */
static void
show_tool(struct transcript *t, const struct voice *voice, const json_t *event)
{
	const char *id = print_field(event, "id");
	const char *title = print_field(event, "title");
	const char *status = print_field(event, "status");
	bool failed = strcmp(status, "failed") == 0;
	bool last = t->speaking == voice && strcmp(t->last_tool, id) == 0;
	bool shown = strv_has(&t->running, id);

	if (shown ? failed && !last : tool_is_described(event)) {
		begin_line(t, voice,
		    *title != '\0' ? title : print_field(event, "kind"));
		if (!shown && t->running.n == RUNNING_MAX)
			strv_remove(&t->running, t->running.v[0]);
		strv_add_once(&t->running, id);
		xstrset(&t->last_tool, id);
	}
	if (failed)
		print_text(STYLE_RED, " (failed)", strlen(" (failed)"));
	if (failed || strcmp(status, "completed") == 0)
		strv_remove(&t->running, id);
}

static void
offer_rule(const struct transcript *t, const char *kind, const char *value)
{
	char *quoted = text_quoted(value);

	print_text(STYLE_YELLOW, "to allow ", MARGIN);
	print_line("toyonctl allow --worktree %s %s %s", t->worktree, kind,
	    quoted);
	free(quoted);
}

static void
offer_write_rule(const struct transcript *t, const char *target)
{
	char *place = remedy_for_write(target, t->folder);

	if (place != NULL)
		offer_rule(t, "write", place);
	free(place);
}

static void
show_refusal(struct transcript *t, const struct voice *voice,
    const json_t *event)
{
	const char *what = print_field(event, "what");
	const char *target = print_field(event, "target");
	char *line = xasprintf("%s %s: %s", what, target,
	    print_field(event, "reason"));

	begin_line(t, voice, line);
	end_row(t);
	free(line);

	if (strcmp(what, "network") == 0)
		offer_rule(t, "host", target);
	else if (strcmp(what, "write") == 0)
		offer_write_rule(t, target);
}

static void
show_user(struct transcript *t, const struct voice *voice, const json_t *event)
{
	struct voice theirs = *voice;
	const char *from = json_get_string(event, "from");
	json_t *file;
	size_t i;

	theirs.label = "from";
	begin_row(t, from != NULL ? &theirs : voice);
	if (from != NULL) {
		add_text(t, "the agent of ");
		add_text(t, from);
		add_text(t, ":\n");
	}
	add_text(t, print_field(event, "text"));
	json_array_foreach(json_object_get(event, "attachments"), i, file) {
		add_text(t, "\nAttached: ");
		add_text(t, print_field(file, "name"));
	}
	end_row(t);
}

static void
show_card(struct transcript *t, const struct voice *voice, const json_t *event)
{
	char *text = text_exposed(print_field(event, "text"));

	begin_row(t, voice);
	add_text(t, text);
	end_row(t);
	print_text(STYLE_YELLOW, "answer   ", MARGIN);
	cards_print_how(print_field(event, "card"), event, MARGIN);
	free(text);
}

/* With no option, the card was withdrawn. */
static void
show_answer(struct transcript *t, const struct voice *voice,
    const json_t *event)
{
	const char *option = json_get_string(event, "option");
	const char *text = print_field(event, "text");
	char *line = xasprintf("%s %s%s%s", print_field(event, "card"),
	    option != NULL ? option : "withdrawn", *text != '\0' ? ": " : "",
	    text);

	begin_line(t, voice, line);
	end_row(t);
	free(line);
}

static void
show_mode(struct transcript *t, const struct voice *voice, const json_t *event)
{
	begin_line(t, voice, print_field(event, "mode"));
	end_row(t);
}

static void
show_todo(struct transcript *t, const struct voice *voice, const json_t *event)
{
	json_t *item;
	size_t i;

	begin_row(t, voice);
	json_array_foreach(json_object_get(event, "items"), i, item) {
		const char *status = print_field(item, "status");

		add_text(t,
		    strcmp(status, "completed") == 0	   ? "[x] " :
			strcmp(status, "in_progress") == 0 ? "[>] " :
							     "[ ] ");
		add_text(t, print_field(item, "text"));
		add_text(t, "\n");
	}
	end_row(t);
}

static double
number_of(const json_t *event, const char *key)
{
	return json_number_value(json_object_get(event, key));
}

static void
show_usage(struct transcript *t, const struct voice *voice, const json_t *event)
{
	struct buf line = { 0 };

	buf_addf(&line, "%.0f of %.0f tokens of context",
	    number_of(event, "used"), number_of(event, "size"));
	if (json_object_get(event, "cost") != NULL)
		buf_addf(&line, ", %.2f %s", number_of(event, "cost"),
		    print_field(event, "currency"));
	begin_line(t, voice, buf_str(&line));
	end_row(t);
	buf_free(&line);
}

static void
show_turn_end(struct transcript *t, const struct voice *voice,
    const json_t *event)
{
	const char *reason = print_field(event, "reason");

	/* An error has had a row of its own. */
	if (strcmp(reason, "end_turn") != 0 &&
	    json_object_get(event, "error") == NULL)
		begin_line(t, voice, reason);
	end_row(t);
	t->gap_due = true;
}

static void
show_check(struct transcript *t, const struct voice *voice, const json_t *event)
{
	const char *state = print_field(event, "state");
	char *line = xasprintf("%s: %s", state, print_field(event, "command"));

	begin_line(t, voice, line);
	free(line);
	if (strcmp(state, "failed") == 0) {
		add_text(t, "\n");
		add_text(t, print_field(event, "output"));
		end_row(t);
		print_text(STYLE_YELLOW, "to fix   ", MARGIN);
		print_line("toyonctl check --fix %s", t->worktree);
	}
	end_row(t);
}

static const struct voice voices[] = {
	{ "user", "you", STYLE_BOLD, STYLE_BOLD, show_user },
	{ "agent", "agent", STYLE_CYAN, STYLE_PLAIN, show_piece },
	{ "thought", "thinking", STYLE_FAINT, STYLE_FAINT, show_piece },
	{ "tool", "tool", STYLE_FAINT, STYLE_PLAIN, show_tool },
	{ "refusal", "refused", STYLE_YELLOW, STYLE_PLAIN, show_refusal },
	{ "check", "check", STYLE_YELLOW, STYLE_PLAIN, show_check },
	{ "card", "asks", STYLE_YELLOW, STYLE_PLAIN, show_card },
	{ "answer", "card", STYLE_BOLD, STYLE_PLAIN, show_answer },
	{ "mode", "mode", STYLE_YELLOW, STYLE_PLAIN, show_mode },
	{ "todo", "to do", STYLE_FAINT, STYLE_PLAIN, show_todo },
	{ "usage", "usage", STYLE_FAINT, STYLE_FAINT, show_usage },
	{ "note", "note", STYLE_YELLOW, STYLE_PLAIN, show_whole },
	{ "error", "error", STYLE_RED, STYLE_PLAIN, show_whole },
	{ "turn_end", "stopped", STYLE_YELLOW, STYLE_PLAIN, show_turn_end },
};

void
transcript_show(struct transcript *t, const json_t *event)
{
	for (size_t i = 0; i < nitems(voices); i++)
		if (strcmp(voices[i].type, print_field(event, "type")) == 0)
			voices[i].show(t, &voices[i], event);
}

void
transcript_end(struct transcript *t)
{
	end_row(t);
	strv_free(&t->running);
	xstrset(&t->last_tool, NULL);
}
