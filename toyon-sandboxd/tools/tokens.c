/* The user's tokens for private registries. */

#include <stdlib.h>
#include <string.h>

#include "lib/file.h"
#include "lib/terms/host.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/tools/habitat.h"
#include "toyon-sandboxd/tools/tokens.h"
#include "toyon-sandboxd/walls/table.h"

/* A token for this one is for publishing. */
#define PUBLIC "//registry.npmjs.org/"

static void
read_lines(struct strv *lines)
{
	char *path = habitat_find("NPM_CONFIG_USERCONFIG", ".npmrc");

	file_read_split(path, "\r\n", lines, MB);
	free(path);
}

/* The host rule that a line such as //HOST/:_authToken=... is for, or NULL. */
static char *
owner(const char *line)
{
	char *url, *rule;

	if (!text_starts(line, "//") || text_starts(line, PUBLIC))
		return NULL;
	url = xasprintf("https://%.*s", (int)strcspn(line + 2, "/"), line + 2);
	rule = host_rule_of_url(url);
	free(url);
	return rule;
}

/* The host rule of a line that sets the registry of any of these packages. */
static char *
registry(const char *line, const char *manifest)
{
	const char *url = strstr(line, "http");
	char *scope = xasprintf("\"%.*s/", (int)strcspn(line, ":"), line);
	bool used = text_starts(line, "registry") ||
	    (*line == '@' && strstr(manifest, scope) != NULL);

	free(scope);
	return used && url != NULL ? host_rule_of_url(url) : NULL;
}

void
tokens_survey(const char *manifest, struct strv *held, struct strv *chosen)
{
	struct strv lines = { 0 };
	char *rule;

	read_lines(&lines);
	STRV_FOREACH(line, &lines) {
		if ((rule = owner(line)) != NULL)
			strv_add_once(held, rule);
		else if ((rule = registry(line, manifest)) != NULL)
			strv_add_once(chosen, rule);
		free(rule);
	}
	strv_free(&lines);
}

void
tokens_variables(const char *text, struct strv *names)
{
	while ((text = strstr(text, "${")) != NULL) {
		char *name = xstrndup(text + 2, strcspn(text + 2, "}?:-\n"));

		if (text_is_id(name) && getenv(name) != NULL &&
		    strcmp(name, "HOME") != 0 && strcmp(name, "PATH") != 0)
			strv_add_once(names, name);
		free(name);
		text += 2;
	}
}

static void
append(struct boundary *b, const char *name, const char *more)
{
	char *path = xasprintf("%s/%s", b->home, name);
	const struct row *row = table_find(b, path);
	char *text = xasprintf("%s%s", row->kind == ROW_TEXT ? row->source : "",
	    more);

	boundary_file(b, path, text);
	free(text);
	free(path);
}

void
tokens_furnish(struct boundary *b)
{
	struct strv lines = { 0 }, names = { 0 };
	struct buf text = { 0 };

	read_lines(&lines);
	STRV_FOREACH(line, &lines) {
		char *rule = owner(line);

		if (rule != NULL && strv_has(&b->spec->tokens, rule))
			buf_addf(&text, "%s\n", line);
		free(rule);
	}
	if (text.len > 0) {
		append(b, ".npmrc", text.data);
		append(b, ".config/npm/npmrc", text.data);
	}

	tokens_variables(buf_str(&text), &names);
	STRV_FOREACH(token, &b->spec->tokens)
		if (*token == '$' && getenv(token + 1) != NULL)
			strv_add(&names, token + 1);
	STRV_FOREACH(name, &names)
		strv_setenv(&b->env, name, getenv(name));

	buf_free(&text);
	strv_free(&names);
	strv_free(&lines);
}
