/* Finding the simple commands in a shell's input. */

#include <stdlib.h>
#include <string.h>

#include "lib/buf.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/chat/shell.h"

#define DEPTH_MAX 32
#define ENDS_WORD " \t\n;&|()<>"

struct reader {
	const char *at;
	shell_visit_fn *visit;
	void *arg;
	unsigned depth;
	bool too_deep;
	bool counting; /* between (( and )), where << is a shift */
};

static void read_list(struct reader *, char closer);

/* Takes what is special even in double quotes, or else one character. */
static void
read_piece(struct reader *r, struct buf *word)
{
	const char *at = r->at;

	if (at[0] == '\\' && at[1] != '\0') {
		buf_add(word, at + 1, at[1] != '\n');
		r->at += 2;
	} else if (at[0] == '`' || (at[0] == '$' && at[1] == '(')) {
		bool counting = r->counting;

		r->counting = false;
		r->at += at[0] == '`' ? 1 : 2;
		read_list(r, at[0] == '`' ? '`' : ')');
		r->counting = counting;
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

/* Adds a here-document's last line to ends, after ' if that was quoted or $. */
static void
read_redirection(struct reader *r, struct strv *ends, char closer)
{
	bool here = !r->counting && strncmp(r->at, "<<", 2) == 0 &&
	    r->at[2] != '<';
	struct buf target = { 0 };
	const char *start;

	r->at += strspn(r->at, "<>");
	r->at += *r->at == '&' || *r->at == '|' || (here && *r->at == '-');
	r->at += strspn(r->at, " \t");
	start = r->at;
	read_word(r, &target, closer);
	if (here)
		strv_addf(ends, "%c%s",
		    (size_t)(r->at - start) > target.len ? '\'' : '$',
		    buf_str(&target));
	buf_free(&target);
}

/* The shell runs the substitutions in a document whose end is not quoted. */
static void
read_expanded(struct reader *r, const char *start)
{
	char *text = xstrndup(start, (size_t)(r->at - start));
	const char *after = r->at;
	struct buf word = { 0 };

	for (r->at = text; *r->at != '\0';)
		read_piece(r, &word);
	r->at = after;
	buf_free(&word);
	free(text);
}

static void
read_documents(struct reader *r, struct strv *ends)
{
	STRV_FOREACH(end, ends) {
		const char *start = r->at;

		for (bool last = false; !last && *r->at != '\0';) {
			const char *line = r->at + strspn(r->at, "\t");
			size_t len = strcspn(line, "\n");

			last = strncmp(line, end + 1, len) == 0 &&
			    end[1 + len] == '\0';
			r->at = line + len + (line[len] != '\0');
		}
		if (*end == '$')
			read_expanded(r, start);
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

static bool
leads_a_command(const char *word)
{
	return text_is_among(word,
	    ARGV("!", "{", "do", "elif", "else", "if", "then", "time", "until",
		"while"));
}

/* 1 if the last word opens a case, and -1 if it closes one. */
static int
case_change(const struct strv *words)
{
	size_t n = words->n;

	if (n > 1 && !leads_a_command(words->v[n - 2]))
		return 0;
	return (strcmp(words->v[n - 1], "case") == 0) -
	    (strcmp(words->v[n - 1], "esac") == 0);
}

/* Inside a case, a parenthesis ends a pattern and not the list. */
static void
read_commands(struct reader *r, char closer)
{
	struct strv words = { 0 }, ends = { 0 };
	long cases = 0;
	char c;

	while ((c = *(r->at += strspn(r->at, " \t"))) != '\0' &&
	    (c != closer || (c == ')' && cases > 0))) {
		if (c == '\\' && r->at[1] == '\n')
			r->at += 2;
		else if (c == '#')
			r->at += strcspn(r->at, "\n");
		else if (c == '<' || c == '>')
			read_redirection(r, &ends, closer);
		else if (strchr(ENDS_WORD, c) == NULL) {
			size_t before = words.n;

			add_word(r, &words, closer);
			cases += words.n > before ? case_change(&words) : 0;
		} else {
			r->at++;
			end_command(r, &words);
			if (c == '\n')
				read_documents(r, &ends);
			else if (c == '(')
				read_list(r, ')');
		}
	}
	end_command(r, &words);
	strv_free(&ends);
}

static void
read_list(struct reader *r, char closer)
{
	bool was_counting = r->counting;

	if (++r->depth > DEPTH_MAX) {
		r->too_deep = true;
		r->at = strchr(r->at, '\0');
	}
	r->counting |= closer == ')' && *r->at == '(';
	read_commands(r, closer);
	r->at += *r->at != '\0';
	r->counting = was_counting;
	r->depth--;
}

bool
shell_commands(const char *text, shell_visit_fn *visit, void *arg)
{
	struct reader r = { text, visit, arg };

	read_list(&r, '\0');
	return !r.too_deep;
}
