/* Titles and branch names. */

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "lib/buf.h"
#include "lib/terms/spec.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/engine/worktree/naming.h"

#define TITLE_MAX 72 /* bytes; it is also the subject of a commit */
#define WORDS_MAX 32 /* bytes of a branch's name that come from the title */

static char *
shorten(const char *text)
{
	struct buf title = { 0 };
	size_t len, cut;

	if ((len = strlen(text)) <= TITLE_MAX) {
		buf_add(&title, text, len);
		buf_trim(&title);
		return buf_take(&title);
	}

	/* Cut between words if there is a gap near, or else between letters. */
	len = text_cut(text, TITLE_MAX - strlen("..."));
	for (cut = len; cut > TITLE_MAX / 2 && text[cut] != ' '; cut--)
		continue;

	buf_add(&title, text, text[cut] == ' ' ? cut : len);
	buf_adds(&title, "...");
	return buf_take(&title);
}

/* An agent may have written it, and git log prints a subject as it is. */
char *
naming_title(const char *text)
{
	char *line, *visible, *title;

	text += strspn(text, " \t\r\n");
	line = xstrndup(text, strcspn(text, "\r\n"));
	for (char *tab = line; (tab = strchr(tab, '\t')) != NULL;)
		*tab = ' ';
	visible = text_visible(line, strlen(line), false);
	title = shorten(visible);
	free(visible);
	free(line);
	return title;
}

static size_t
word_length(const char *s)
{
	size_t len = 0;

	while (isalnum((unsigned char)s[len]))
		len++;
	return len;
}

char *
naming_branch(const char *title, const char *id)
{
	struct buf branch = { 0 };
	size_t used = 0;

	buf_adds(&branch, SPEC_BRANCH_PREFIX);
	while (title != NULL && *title != '\0') {
		size_t len = word_length(title);

		if (len == 0) {
			title++;
			continue;
		}
		if ((used += len + 1) > WORDS_MAX)
			break;

		for (; len > 0; len--)
			buf_addf(&branch, "%c",
			    tolower((unsigned char)*title++));
		buf_adds(&branch, "-");
	}
	buf_adds(&branch, id);
	return buf_take(&branch);
}
