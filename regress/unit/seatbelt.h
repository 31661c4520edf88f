/*
 * A reader of Seatbelt's language, as much as Toyon writes, so that tests can
 * ask what a profile allows.  It is a model of the documented and reported
 * behaviour, and no evidence of what a Mac does.
 */

#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "lib/path.h"
#include "lib/system/profile.h"
#include "lib/text.h"
#include "lib/xmalloc.h"

struct term {
	char *word; /* NULL for a list */
	struct term *first, *next;
};

static struct term *
read_terms(const char **at)
{
	struct term *t;
	size_t len;

	*at += strspn(*at, " \n");
	if (**at == '\0' || **at == ')')
		return NULL;

	t = xcalloc(1, sizeof(*t));
	if (**at == '(') {
		++*at;
		t->first = read_terms(at);
		assert_int_equal(*(*at)++, ')');
	} else if (**at == '"' || **at == '#') {
		*at = strchr(*at, '"') + 1;
		t->word = xstrndup(*at, len = strcspn(*at, "\""));
		*at += len + 1;
	} else {
		t->word = xstrndup(*at, len = strcspn(*at, " \n()"));
		*at += len;
	}
	t->next = read_terms(at);
	return t;
}

static const char *
value_of(const struct profile *p, const struct term *t)
{
	if (t->word != NULL)
		return t->word;
	assert_string_equal(t->first->word, "param");
	for (size_t i = 0; i < p->parameters.n; i += 2)
		if (strcmp(p->parameters.v[i], t->first->next->word) == 0)
			return p->parameters.v[i + 1];
	fail_msg("no parameter %s", t->first->next->word);
	return "";
}

static bool
fits_pattern(const char *pattern, const char *object)
{
	regex_t compiled;
	bool fits;

	assert_int_equal(regcomp(&compiled, pattern, REG_EXTENDED), 0);
	fits = regexec(&compiled, object, 0, NULL, 0) == 0;
	regfree(&compiled);
	return fits;
}

/* An object is a path, a name, "*:PORT", or a word such as "same-sandbox". */
static bool
fits(const struct profile *p, const struct term *filter, const char *object)
{
	const char *kind = filter->first->word;
	const struct term *arg = filter->first->next;

	if (strcmp(kind, "require-all") == 0)
		return fits(p, arg, object) && fits(p, arg->next, object);
	if (strcmp(kind, "subpath") == 0)
		return path_within(object, value_of(p, arg));
	if (strcmp(kind, "regex") == 0)
		return fits_pattern(arg->word, object);
	if (text_ends(kind, "-prefix"))
		return text_starts(object, arg->word);
	if (arg->word != NULL && strcmp(arg->word, "unix-socket") == 0)
		return fits(p, arg->next, object);
	if (arg->word != NULL && strcmp(arg->word, "ip") == 0)
		return arg->next != NULL ?
		    strcmp(arg->next->word, object) == 0 :
		    text_starts(object, "*:");
	return strcmp(value_of(p, arg), object) == 0;
}

/* 0 if the rule is not about it; else more, the more exactly it names it. */
static int
bears_on(const struct profile *p, const struct term *rule, const char *action,
    const char *object)
{
	bool filtered = false, fit = false;
	int exactness = 0;

	for (const struct term *t = rule->first->next; t != NULL; t = t->next)
		if (t->word == NULL && strcmp(t->first->word, "with") != 0) {
			filtered = true;
			fit = fit || fits(p, t, object);
		} else if (t->word == NULL)
			continue;
		else if (strcmp(t->word, action) == 0)
			exactness = 3;
		else if (text_ends(t->word, "*") &&
		    strncmp(t->word, action, strlen(t->word) - 1) == 0)
			exactness = 2;
		else if (strcmp(t->word, "default") == 0)
			exactness = 1;
	return !filtered || fit ? exactness : 0;
}

/* Fails the test unless both readings of a profile's order agree. */
static bool
allows(const struct profile *p, const char *action, const char *object)
{
	static char *text;
	static const struct term *rules;
	bool by_order = false, by_exactness = false;
	int best = 1;

	if (text == NULL || strcmp(text, buf_str(&p->text)) != 0) {
		const char *at = text = xstrdup(buf_str(&p->text));

		rules = read_terms(&at);
		assert_int_equal(*at, '\0');
		assert_string_equal(rules->first->word, "version");
	}
	for (const struct term *r = rules->next; r != NULL; r = r->next) {
		int exactness = bears_on(p, r, action, object);
		bool allow = strcmp(r->first->word, "allow") == 0;

		if (exactness > 0)
			by_order = allow;
		if (exactness >= best) {
			by_exactness = allow;
			best = exactness;
		}
	}
	if (by_order != by_exactness)
		fail_msg("%s %s depends on how order is read", action, object);
	return by_order;
}
