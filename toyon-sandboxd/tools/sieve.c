/* Taking the harmless settings out of a package manager's configuration. */

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/tools/sieve.h"

#define BLANKS " \t"
#define QUOTES "\"'"

#define DEPTH_MAX 8 /* of tables in tables */

struct reader {
	enum sieve_syntax syntax;
	const struct sieve_rule *rules;
	struct sieve_needs *needs;
	struct buf *out;
	struct buf section;

	/* Held back until a setting under them gets through. */
	struct buf heading;
	struct buf subheading;
};

const struct sieve_rule *
sieve_match(const struct sieve_rule *rule, const char *section, const char *key)
{
	for (; rule->key != NULL; rule++)
		if (fnmatch(rule->section, section, FNM_CASEFOLD) == 0 &&
		    fnmatch(rule->key, key, FNM_CASEFOLD) == 0)
			return rule;
	return NULL;
}

static void
move(struct buf *to, struct buf *from)
{
	buf_adds(to, buf_str(from));
	buf_free(from);
}

/* For a heading or a key: Cargo names a source by its URL, password and all. */
static void
add_name(struct buf *out, const char *text, size_t len)
{
	char *name = xstrndup(text, len);

	if (strchr(name, '@') != NULL)
		sieve_value(out, name, SIEVE_PLAIN, &(struct sieve_needs){ 0 });
	else
		buf_adds(out, name);
	free(name);
}

static void
hold(struct buf *held, const char *line, size_t len)
{
	buf_free(held);
	add_name(held, line, len);
	buf_adds(held, "\n");
}

/*
 * The length of text up to the first of ends that is in no string or bracket.
 * If unclosed is not NULL, it is set to whether a bracket is open there.
 */
static size_t
span(const char *text, const char *ends, bool *unclosed)
{
	size_t len = 0, depth = 0;
	char quote = '\0', c;

	for (; (c = text[len]) != '\0'; len++)
		if (quote == '"' && c == '\\' && text[len + 1] != '\0')
			len++;
		else if (quote != '\0')
			quote = c == quote ? '\0' : quote;
		else if (depth == 0 && strchr(ends, c) != NULL)
			break;
		else if (strchr(QUOTES, c) != NULL)
			quote = c;
		else if (c == '[' || c == '{')
			depth++;
		else if ((c == ']' || c == '}') && depth > 0)
			depth--;

	if (unclosed != NULL)
		*unclosed = depth > 0;
	return len;
}

static void
add_bare(struct buf *to, const char *text, size_t len)
{
	for (size_t i = 0; i < len; i++)
		if (strchr(BLANKS QUOTES, text[i]) == NULL)
			buf_add(to, &text[i], 1);
}

/* Returns the key, which the caller frees, and points at the value. */
static char *
split_setting(const char *setting, enum sieve_syntax syntax, const char **value)
{
	static const char *const signs[] = { [SIEVE_LINES] = BLANKS "=",
		[SIEVE_INI] = "=:",
		[SIEVE_TOML] = "=",
		[SIEVE_YAML] = BLANKS ":" };
	const char *key = setting + strspn(setting, BLANKS);
	size_t len = span(key, signs[syntax], NULL);

	*value = key + len + strspn(key + len, signs[syntax]);
	*value += strspn(*value, BLANKS);
	return xstrndup(key, len);
}

static void
enter(struct buf *section, const char *name, size_t len)
{
	if (section->len > 0)
		buf_adds(section, ".");
	add_bare(section, name, len);
}

static bool
has_table(const char *value)
{
	return value[0] == '{' ||
	    (value[0] == '[' && value[1 + span(value + 1, "{", NULL)] == '{');
}

static bool add_setting(const struct reader *, struct buf *out,
    const char *section, const char *setting, unsigned depth);

/*
 * For { key = value, ... }, or a list of those.  Returns whether any is left.
 */
static bool
add_table(const struct reader *reader, struct buf *out, const char *section,
    const char *table, unsigned depth)
{
	const char *ends = table[0] == '[' ? ",]" : ",}";
	struct strv kept = { 0 };
	char *text;
	bool any;

	for (const char *at = table + 1; depth < DEPTH_MAX; at++) {
		struct buf clean = { 0 };

		at += strspn(at, BLANKS);
		text = xstrndup(at, span(at, ends, NULL));
		if (text[0] == '{' ?
			add_table(reader, &clean, section, text, depth + 1) :
			add_setting(reader, &clean, section, text, depth + 1)) {
			buf_trim(&clean);
			strv_add(&kept, clean.data);
		}
		at += strlen(text);
		buf_free(&clean);
		free(text);
		if (*at != ',')
			break;
	}

	text = strv_join(&kept, ", ");
	buf_addf(out, "%c %s %c", table[0], text, ends[1]);
	free(text);
	any = kept.n > 0;
	strv_free(&kept);
	return any;
}

/* Returns whether the setting gets through; if not, out is of no use. */
static bool
add_setting(const struct reader *reader, struct buf *out, const char *section,
    const char *setting, unsigned depth)
{
	const char *value;
	char *whole = split_setting(setting, reader->syntax, &value);
	const char *key = whole;
	struct buf inner = { 0 }, name = { 0 };
	const struct sieve_rule *rule;
	bool toml = reader->syntax == SIEVE_TOML, kept;
	size_t len;

	/* In TOML, a.b = 1 is b = 1 under [a]. */
	buf_adds(&inner, section);
	for (; toml && key[len = span(key, ".", NULL)] == '.'; key += len + 1)
		enter(&inner, key, len);
	add_bare(&name, key, strlen(key));

	add_name(out, setting, (size_t)(value - setting));
	if (has_table(value)) {
		if (toml || inner.len == 0)
			enter(&inner, key, strlen(key));
		kept = add_table(reader, out, buf_str(&inner), value, depth);
	} else {
		rule = sieve_match(reader->rules, buf_str(&inner),
		    buf_str(&name));
		if ((kept = rule != NULL && name.len > 0))
			sieve_value(out, value, rule->kind, reader->needs);
	}

	buf_free(&name);
	buf_free(&inner);
	free(whole);
	return kept;
}

static void
read_setting(struct reader *reader, const char *line)
{
	struct buf clean = { 0 };

	if (add_setting(reader, &clean, buf_str(&reader->section), line, 0)) {
		move(reader->out, &reader->heading);
		move(reader->out, &reader->subheading);
		buf_addf(reader->out, "%s\n", clean.data);
	}
	buf_free(&clean);
}

static void
read_yaml(struct reader *reader, const char *line)
{
	bool top = strspn(line, BLANKS) == 0;
	const char *value;
	char *key = split_setting(line, SIEVE_YAML, &value);

	if (top) {
		buf_free(&reader->section);
		buf_free(&reader->heading);
		buf_free(&reader->subheading);
	}
	if (top && *value == '\0')
		enter(&reader->section, key, strlen(key));

	if (*value == '\0')
		hold(top ? &reader->heading : &reader->subheading, line,
		    strlen(line));
	else
		read_setting(reader, line);
	free(key);
}

static void
read_line(struct reader *reader, const char *line)
{
	const char *start = line + strspn(line, BLANKS);

	if (start[0] == '[') {
		start += strspn(start, "[");
		buf_free(&reader->section);
		enter(&reader->section, start, strcspn(start, "]"));
		start += span(start, "]", NULL);
		hold(&reader->heading, line,
		    (size_t)(start - line) + strspn(start, "]"));
	} else if (reader->syntax == SIEVE_YAML)
		read_yaml(reader, line);
	else
		read_setting(reader, line);
}

/* A comment may well hold an old token. */
static void
add_uncommented(struct buf *to, const char *line)
{
	size_t len = 0;

	for (; line[len] != '\0'; len++)
		if (strchr("#;", line[len]) != NULL &&
		    (len == 0 || strchr(BLANKS QUOTES "],", line[len - 1])))
			break;
	buf_add(to, line, len);
	buf_trim(to);
}

/* Whether next belongs to the setting that has been gathered so far. */
static bool
continues(enum sieve_syntax syntax, const char *so_far, const char *next)
{
	size_t indent = strspn(so_far, BLANKS);
	bool unclosed;

	if (syntax == SIEVE_INI)
		return so_far[indent] != '[' && strspn(next, BLANKS) > indent;
	span(so_far, "", &unclosed);
	return syntax != SIEVE_LINES && unclosed;
}

void
sieve_file(struct buf *out, const char *text, enum sieve_syntax syntax,
    const struct sieve_rule *rules, struct sieve_needs *needs)
{
	struct reader reader = { syntax, rules, needs, out };
	struct buf setting = { 0 }, next = { 0 };
	struct strv lines = { 0 };

	strv_split(&lines, text_after_bom(text), "\r\n");
	STRV_FOREACH(line, &lines) {
		add_uncommented(&next, line);
		if (next.len > 0 && setting.len > 0 &&
		    !continues(syntax, setting.data, next.data)) {
			read_line(&reader, setting.data);
			buf_free(&setting);
		}
		move(&setting, &next);
	}
	if (setting.len > 0)
		read_line(&reader, setting.data);

	strv_free(&lines);
	buf_free(&setting);
	buf_free(&reader.subheading);
	buf_free(&reader.heading);
	buf_free(&reader.section);
}
