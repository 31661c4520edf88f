/* The job that searches chats. */

#include <locale.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/json.h"
#include "lib/system/confine.h"
#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/jobs/job.h"

#define HITS_MAX 200
#define HITS_IN_CHAT 5

/* Bytes shown on each side of a match. */
#define AROUND 60

/* An agent's words come in pieces, and are searched at the latest at this. */
#define JOINED_MAX (256 * KB)

struct search {
	const char *wanted;
	regex_t *pattern; /* if it has letters that strcasestr cannot fold */
	bool unescaped; /* JSON has no short escape for any of its characters */
	struct strv results;
	size_t hits;

	const char *id; /* of the chat being read */
	size_t hits_here;
	struct buf words; /* what the agent has said since the last other row */
	json_int_t words_seq;
};

static regex_t *
compile(const char *wanted)
{
	regex_t *pattern = xcalloc(1, sizeof(*pattern));
	struct buf quoted = { 0 };
	bool ascii = true;

	for (const char *c = wanted; *c != '\0'; c++) {
		buf_addf(&quoted, strchr(".[\\*^$", *c) ? "\\%c" : "%c", *c);
		ascii = ascii && (unsigned char)*c < 0x80;
	}
	if (!ascii && setlocale(LC_CTYPE, "C.UTF-8") != NULL &&
	    regcomp(pattern, buf_str(&quoted), REG_ICASE) == 0)
		return pattern;
	free(pattern);
	return NULL;
}

static const char *
find(const struct search *s, const char *text)
{
	regmatch_t match;

	if (s->pattern == NULL)
		return strcasestr(text, s->wanted);
	return regexec(s->pattern, text, 1, &match, 0) == 0 ?
	    text + match.rm_so :
	    NULL;
}

/* One line around a match, of whole letters. */
static char *
excerpt(const char *text, const char *match, size_t len)
{
	const char *start = match - text > AROUND ? match - AROUND : text;
	const char *end = match + strnlen(match, len + AROUND);
	char *line;

	while (start < match && (*start & 0xc0) == 0x80)
		start++;
	while ((*end & 0xc0) == 0x80)
		end++;

	line = xasprintf("%s%.*s%s", start > text ? "..." : "",
	    (int)(end - start), start, *end != '\0' ? "..." : "");
	for (char *c = line; (c = strpbrk(c, "\r\n\t")) != NULL;)
		*c = ' ';
	return line;
}

static void
look_in(struct search *s, json_int_t seq, const char *type, const char *text)
{
	const char *match = text != NULL ? find(s, text) : NULL;

	if (match == NULL || s->hits_here == HITS_IN_CHAT)
		return;
	strv_add(&s->results, s->id);
	strv_addf(&s->results, "%" JSON_INTEGER_FORMAT, seq);
	strv_add(&s->results, type);
	strv_add(&s->results, excerpt(text, match, strlen(s->wanted)));
	s->hits++;
	s->hits_here++;
}

static void
look_in_words(struct search *s, size_t keep)
{
	size_t before = s->hits;

	look_in(s, s->words_seq, "agent", buf_str(&s->words));
	buf_drop(&s->words, s->words.len - (s->hits == before ? keep : 0));
}

static void
take_row(struct search *s, json_int_t seq, const char *type, const char *text)
{
	if (strcmp(type, "thought") == 0)
		return;
	if (strcmp(type, "agent") != 0 || text == NULL) {
		look_in_words(s, 0);
		look_in(s, seq, type, text);
		return;
	}

	if (s->words.len == 0)
		s->words_seq = seq;
	buf_adds(&s->words, text);
	if (s->words.len > JOINED_MAX + strlen(s->wanted))
		look_in_words(s, strlen(s->wanted));
}

/* What follows the prefix, or NULL if the text is NULL or has no such start. */
static char *
past(char *text, const char *prefix)
{
	return text != NULL && text_starts(text, prefix) ?
	    text + strlen(prefix) :
	    NULL;
}

/*
 * Parsing takes nearly all of a search's time.  A row that begins as a chat
 * writes it needs none if it is a piece with nothing escaped, or if it is not
 * the agent's and cannot match.  Returns whether it was such a one.
 */
static bool
take_plain(struct search *s, char *line)
{
	char *number = past(line, "{\"seq\":"), *at = NULL, *text, *end;
	json_int_t seq = number != NULL ? strtoll(number, &at, 10) : 0;

	if ((at = past(at, ",\"time\":\"")) == NULL ||
	    (at = past(strchr(at, '"'), "\",\"type\":\"")) == NULL)
		return false;
	if (past(at, "thought\"") != NULL)
		return true;
	if (past(at, "agent\"") == NULL) {
		if (!s->unescaped || strstr(at, "\\u") != NULL ||
		    find(s, at) != NULL)
			return false;
		look_in_words(s, 0);
		return true;
	}

	if ((text = past(at, "agent\",\"text\":\"")) == NULL ||
	    past(end = text + strcspn(text, "\"\\"), "\"}\n") == NULL ||
	    !text_is_utf8(text, (size_t)(end - text)))
		return false;
	*end = '\0';
	take_row(s, seq, "agent", text);
	return true;
}

static void
take_parsed(struct search *s, const char *line, size_t len)
{
	json_t *event = json_loadb(line, len, 0, NULL);
	const char *type = json_get_string(event, "type");
	const char *text = json_get_string(event, "text");

	if (type != NULL)
		take_row(s, json_get_integer(event, "seq"), type,
		    text != NULL ? text : json_get_string(event, "title"));
	json_decref(event);
}

static void
read_chat(struct search *s, const char *name)
{
	FILE *file = fopen(home_path("chats/%s.jsonl", name), "re");
	char *line = NULL;
	size_t size = 0;
	ssize_t len;

	if (file == NULL)
		return;

	s->id = name + strcspn(name, "/") + 1;
	s->hits_here = 0;
	while (s->hits_here < HITS_IN_CHAT &&
	    (len = getline(&line, &size, file)) > 0)
		if (!take_plain(s, line))
			take_parsed(s, line, (size_t)len);
	look_in_words(s, 0);
	free(line);
	fclose(file);
}

void
job_search(const struct spec *spec, const struct strv *args)
{
	struct search s = { args->v[0], compile(args->v[0]),
		strpbrk(args->v[0], "\"\\\b\f\n\r\t") == NULL };

	json_object_seed(0);
	confine_unveil(home_path("chats"), "r");
	confine_files();

	for (size_t i = 1; i < args->n && s.hits < HITS_MAX; i++)
		if (strchr(args->v[i], '/') != NULL)
			read_chat(&s, args->v[i]);
	job_done(strv_list(&s.results), -1);
}
