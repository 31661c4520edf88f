/* Taking the harmless settings out of a package manager's configuration. */

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "lib/host.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/tools/sieve.h"

#define BLANKS " \t"
#define QUOTES "\"'"
#define BETWEEN_WORDS BLANKS QUOTES ",|"

struct reader {
	enum sieve_syntax syntax;
	const struct sieve_rule *rules;
	struct sieve_needs *needs;
	struct buf *out;
	char *section;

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

/*
 * A password with a raw slash or hash in it passes for a port and a path.  The
 * sign is an @ further on, unless that starts a part as an npm scope does.
 */
static bool
is_ambiguous(const char *authority, const char *host)
{
	const char *at = strchr(host, '@');

	return strcspn(authority, "?#\\") < (size_t)(host - authority) ||
	    (at != NULL && at[-1] != '/' && strchr(host, ':') != NULL);
}

/* The scheme may have something before it: sparse+https, or name=https. */
static void
add_url(struct buf *out, const char *word, struct strv *hosts)
{
	const char *authority = strstr(word, "://") + strlen("://");
	const char *host = authority + strcspn(authority, "/");
	const char *web = authority - strlen("://");
	char *rule;

	while (host > authority && host[-1] != '@')
		host--;
	while (web > word && strchr("+=", web[-1]) == NULL)
		web--;

	rule = is_ambiguous(authority, host) ? NULL : host_rule_of_url(web);
	if (rule == NULL && !text_starts(web, "file:")) {
		/* Dropping it would send private names to a public registry. */
		buf_add(out, word, (size_t)(web - word));
		buf_adds(out, SIEVE_NOWHERE);
		return;
	}

	buf_add(out, word, (size_t)(authority - word));
	buf_add(out, host, strcspn(host, "?#"));
	if (rule != NULL && hosts != NULL)
		strv_add_once(hosts, rule);
	free(rule);
}

static void
note_certificate(const char *value, struct sieve_needs *needs)
{
	const char *start = value + strspn(value, QUOTES);
	char *path = xstrndup(start, strcspn(start, QUOTES));

	strv_add_once(&needs->certificates, path);
	free(path);
}

void
sieve_value(struct buf *out, const char *value, enum sieve_kind kind,
    struct sieve_needs *needs)
{
	struct strv *hosts = kind == SIEVE_REGISTRY ? &needs->hosts : NULL;

	if (kind == SIEVE_CERTIFICATE)
		note_certificate(value, needs);

	while (*value != '\0') {
		size_t gap = strspn(value, BETWEEN_WORDS);
		size_t len = strcspn(value + gap, BETWEEN_WORDS);
		char *word = xstrndup(value + gap, len);
		const char *at = strrchr(word, '@');

		buf_add(out, value, gap);
		if (strstr(word, "://") != NULL)
			add_url(out, word, hosts);
		else /* Go takes a proxy, password and all, with no scheme. */
			buf_adds(
			    out, at != NULL && hosts != NULL ? at + 1 : word);
		value += gap + len;
		free(word);
	}
}

/* Of a table such as { url = "...", token = "..." }, only the URL is kept. */
static void
add_url_of_table(struct reader *reader, const char *table)
{
	struct strv words = { 0 };

	strv_split(&words, table, BETWEEN_WORDS);
	buf_adds(reader->out, "\"");
	STRV_FOREACH(word, &words) {
		if (strstr(word, "://") != NULL) {
			add_url(reader->out, word, &reader->needs->hosts);
			break;
		}
	}
	buf_adds(reader->out, "\"");
	strv_free(&words);
}

static void
move(struct buf *to, struct buf *from)
{
	buf_adds(to, buf_str(from));
	buf_free(from);
}

static void
hold(struct buf *held, const char *line)
{
	buf_free(held);
	buf_addf(held, "%s\n", line);
}

static void
read_setting(
    struct reader *reader, const char *line, const char *key, const char *value)
{
	const struct sieve_rule *rule = sieve_match(
	    reader->rules, reader->section, key);
	const char *brace = strchr(value, '{');
	bool is_table = brace != NULL && (brace == value || brace[-1] != '$');

	if (rule == NULL || (is_table && rule->kind != SIEVE_REGISTRY))
		return;

	move(reader->out, &reader->heading);
	move(reader->out, &reader->subheading);
	buf_add(reader->out, line, (size_t)(value - line));
	if (is_table)
		add_url_of_table(reader, value);
	else
		sieve_value(reader->out, value, rule->kind, reader->needs);
	buf_adds(reader->out, "\n");
}

/* Returns the key, which the caller frees, and points at the value. */
static char *
split_line(const char *line, enum sieve_syntax syntax, const char **value)
{
	const char *ends = syntax == SIEVE_INI || syntax == SIEVE_YAML ?
	    BLANKS "=:" :
	    BLANKS "=";
	const char *key = line + strspn(line, BLANKS);
	bool quoted = strspn(key, QUOTES) > 0;
	size_t len = strcspn(key + quoted, quoted ? QUOTES : ends);

	*value = key + quoted + len;
	*value += strspn(*value, QUOTES);
	*value += strspn(*value, ends);
	return xstrndup(key + quoted, len);
}

static void
read_line(struct reader *reader, const char *line)
{
	const char *start = line + strspn(line, BLANKS), *value;
	bool is_yaml = reader->syntax == SIEVE_YAML;
	char *key;

	if (start[0] == '[') {
		start += strspn(start, "[" BLANKS);
		free(reader->section);
		reader->section = xstrndup(start, strcspn(start, "]"));
		hold(&reader->heading, line);
		return;
	}

	key = split_line(line, reader->syntax, &value);
	if (is_yaml && start == line) {
		xstrset(&reader->section, *value == '\0' ? key : "");
		buf_free(&reader->heading);
		buf_free(&reader->subheading);
	}
	if (is_yaml && *value == '\0')
		hold(start == line ? &reader->heading : &reader->subheading,
		    line);
	else
		read_setting(reader, line, key, value);
	free(key);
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
	const char *value = strchr(so_far, '=');
	size_t indent = strspn(so_far, BLANKS);

	if (syntax == SIEVE_INI)
		return so_far[indent] != '[' && strspn(next, BLANKS) > indent;
	if (syntax != SIEVE_TOML || value == NULL)
		return false;
	value += strspn(value, BLANKS "=");
	return value[0] == '[' && !text_ends(value, "]");
}

void
sieve_file(struct buf *out, const char *text, enum sieve_syntax syntax,
    const struct sieve_rule *rules, struct sieve_needs *needs)
{
	struct reader reader = { syntax, rules, needs, out, xstrdup("") };
	struct buf setting = { 0 }, next = { 0 };
	struct strv lines = { 0 };

	strv_split(&lines, text, "\r\n");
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
	free(reader.section);
}
