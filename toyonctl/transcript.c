/* A transcript, for a person to read. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/home.h"
#include "lib/path.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyonctl/print.h"
#include "toyonctl/transcript.h"

#define MARGIN 9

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

/* A row of one line, whatever the text holds.  Frees the text. */
static void
show_line(struct transcript *t, const struct voice *voice, char *text)
{
	char *visible = text_visible(text, strlen(text), false);

	begin_row(t, voice);
	add_text(t, visible);
	end_row(t);
	free(visible);
	free(text);
}

static void
show_tool(struct transcript *t, const struct voice *voice, const json_t *event)
{
	const char *id = print_field(event, "id");
	const char *title = print_field(event, "title");

	if (*title != '\0' && json_object_get(t->tools, id) == NULL) {
		if (t->tools == NULL)
			t->tools = json_object();
		json_object_set_new(t->tools, id, json_text(title));
		show_line(t, voice, xstrdup(title));
	}
}

/* The kind of rule that would lift a refusal, or NULL if there is none. */
static const char *
remedy(const struct transcript *t, const char *what, const char *target)
{
	if (strcmp(what, "network") == 0)
		return "host";
	if (strcmp(what, "write") == 0 && path_is_clean(target) &&
	    !path_within(target, t->folder) && !path_within(target, home_dir()))
		return "write";
	return NULL;
}

static void
show_refusal(
    struct transcript *t, const struct voice *voice, const json_t *event)
{
	const char *what = print_field(event, "what");
	const char *target = print_field(event, "target");
	const char *kind = remedy(t, what, target);
	char *quoted = print_quoted(target);

	show_line(t, voice,
	    xasprintf("%s %s: %s", what, target, print_field(event, "reason")));
	if (kind != NULL && *target != '-') {
		print_text(voice->label_style, "to allow ", MARGIN);
		print_line("toyonctl allow --worktree %s %s %s", t->worktree,
		    kind, quoted);
	}
	free(quoted);
}

static void
show_turn_end(
    struct transcript *t, const struct voice *voice, const json_t *event)
{
	end_row(t);
	json_object_clear(t->tools);
	t->gap_due = true;
}

static const struct voice voices[] = {
	{ "user", "you", STYLE_BOLD, STYLE_BOLD, show_whole },
	{ "agent", "agent", STYLE_CYAN, STYLE_PLAIN, show_piece },
	{ "thought", "thinking", STYLE_FAINT, STYLE_FAINT, show_piece },
	{ "tool", "tool", STYLE_FAINT, STYLE_PLAIN, show_tool },
	{ "refusal", "refused", STYLE_YELLOW, STYLE_PLAIN, show_refusal },
	{ "note", "note", STYLE_YELLOW, STYLE_PLAIN, show_whole },
	{ "error", "error", STYLE_RED, STYLE_PLAIN, show_whole },
	{ "turn_end", "done", STYLE_FAINT, STYLE_FAINT, show_turn_end },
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
	json_decref(t->tools);
	t->tools = NULL;
}
