/* Finding the simple commands in a shell's input. */

#include <string.h>

#include "lib/buf.h"
#include "toyond/chat/shell.h"

#define DEPTH_MAX 32
#define ENDS_WORD " \t\n;&|()<>"

struct reader {
	const char *at;
	shell_visit_fn *visit;
	void *arg;
	unsigned depth;
	bool too_deep;
};

static void read_list(struct reader *, char closer);

static void
skip_past(struct reader *r, const char *mark)
{
	const char *found = strstr(r->at, mark);

	r->at = found != NULL ? found + strlen(mark) : strchr(r->at, '\0');
}

/* Takes what is special even in double quotes, or else one character. */
static void
read_piece(struct reader *r, struct buf *word)
{
	const char *at = r->at;

	if (at[0] == '\\' && at[1] != '\0') {
		buf_add(word, at + 1, at[1] != '\n');
		r->at += 2;
	} else if (strncmp(at, "$((", 3) == 0)
		skip_past(r, "))");
	else if (at[0] == '`' || (at[0] == '$' && at[1] == '(')) {
		r->at += at[0] == '`' ? 1 : 2;
		read_list(r, at[0] == '`' ? '`' : ')');
		buf_adds(word, "$");
	} else
		buf_add(word, r->at++, 1);
}

static void
read_quoted(struct reader *r, struct buf *word, bool escapes)
{
	char quote = *r->at++;

	while (*r->at != quote && *r->at != '\0')
		if (quote == '"' || (escapes && *r->at == '\\'))
			read_piece(r, word);
		else
			buf_add(word, r->at++, 1);
	r->at += *r->at != '\0';
}

static void
read_word(struct reader *r, struct buf *word, char closer)
{
	while (*r->at != closer && strchr(ENDS_WORD, *r->at) == NULL) {
		bool escapes = r->at[0] == '$' && r->at[1] == '\'';

		r->at += escapes;
		if (*r->at == '\'' || *r->at == '"')
			read_quoted(r, word, escapes);
		else
			read_piece(r, word);
	}
}

/* Adds a here-document's last line to ends. */
static void
read_redirection(struct reader *r, struct strv *ends, char closer)
{
	bool here = strncmp(r->at, "<<", 2) == 0 && r->at[2] != '<';
	struct buf target = { 0 };

	r->at += strspn(r->at, "<>");
	r->at += *r->at == '&' || *r->at == '|' || (here && *r->at == '-');
	r->at += strspn(r->at, " \t");
	read_word(r, &target, closer);
	if (here)
		strv_add(ends, buf_str(&target));
	buf_free(&target);
}

static void
skip_documents(struct reader *r, struct strv *ends)
{
	STRV_FOREACH(end, ends) {
		for (bool last = false; !last && *r->at != '\0';) {
			const char *line = r->at + strspn(r->at, "\t");
			size_t len = strcspn(line, "\n");

			last = strncmp(line, end, len) == 0 && end[len] == '\0';
			skip_past(r, "\n");
		}
	}
	strv_free(ends);
}

static void
add_word(struct reader *r, struct strv *words, char closer)
{
	struct buf word = { 0 };

	read_word(r, &word, closer);

	/* The 2 of 2>file is part of the redirection. */
	if ((*r->at != '<' && *r->at != '>') ||
	    strspn(buf_str(&word), "0123456789") != word.len)
		strv_add(words, buf_str(&word));
	buf_free(&word);
}

static void
end_command(struct reader *r, struct strv *words)
{
	if (words->n > 0)
		r->visit(words, r->arg);
	strv_free(words);
}

static void
read_list(struct reader *r, char closer)
{
	struct strv words = { 0 }, ends = { 0 };
	char c;

	if (++r->depth > DEPTH_MAX) {
		r->too_deep = true;
		r->at = strchr(r->at, '\0');
	}
	while ((c = *(r->at += strspn(r->at, " \t"))) != closer && c != '\0') {
		if (c == '\\' && r->at[1] == '\n')
			r->at += 2;
		else if (c == '#')
			r->at += strcspn(r->at, "\n");
		else if (c == '<' || c == '>')
			read_redirection(r, &ends, closer);
		else if (strchr(ENDS_WORD, c) == NULL)
			add_word(r, &words, closer);
		else {
			r->at++;
			end_command(r, &words);
			if (c == '\n')
				skip_documents(r, &ends);
			else if (c == '(')
				read_list(r, ')');
		}
	}
	r->at += *r->at != '\0';
	r->depth--;
	end_command(r, &words);
	strv_free(&ends);
}

bool
shell_commands(const char *text, shell_visit_fn *visit, void *arg)
{
	struct reader r = { text, visit, arg };

	read_list(&r, '\0');
	return !r.too_deep;
}
