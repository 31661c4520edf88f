/* Fitting an app's Content-Security-Policy to Toyon's frame. */

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "lib/buf.h"
#include "lib/strv.h"
#include "lib/xmalloc.h"
#include "toyond/front/csp.h"

static bool
is_directive(const char *text, const char *name)
{
	text += strspn(text, " \t");
	return strncasecmp(text, name, strlen(name)) == 0 &&
	    strchr(" \t", text[strlen(name)]) != NULL;
}

/*
 * A nonce would turn 'unsafe-inline' off, so the script is allowed by its URL,
 * except under 'strict-dynamic', where URLs count for nothing.
 */
static void
admit_script(const char *directive, const char *url, const char *nonce,
    struct buf *out)
{
	struct strv words = { 0 };

	strv_split(&words, directive, " \t");
	STRV_FOREACH(word, &words)
		if (strcasecmp(word, "'none'") != 0)
			buf_addf(out, "%s ", word);

	if (strcasestr(directive, "'strict-dynamic'") != NULL)
		buf_addf(out, "'nonce-%s'", nonce);
	else
		buf_adds(out, url);
	strv_free(&words);
}

void
csp_adjust(char **field, const char *url, const char *nonce)
{
	struct buf out = { 0 };

	for (const char *at = *field; *at != '\0';) {
		size_t len = strcspn(at, ";,");
		char *directive = xstrndup(at, len);

		if (nonce != NULL &&
		    (is_directive(directive, "script-src") ||
			is_directive(directive, "script-src-elem") ||
			is_directive(directive, "default-src")))
			admit_script(directive, url, nonce, &out);
		else if (!is_directive(directive, "frame-ancestors"))
			buf_adds(&out, directive);
		free(directive);

		at += len;
		if (*at != '\0')
			buf_add(&out, at++, 1);
	}
	xstrset(field, buf_str(&out));
	buf_free(&out);
}
