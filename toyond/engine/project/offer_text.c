/* The settings card, in words. */

#include <stdlib.h>
#include <string.h>

#include "lib/buf.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/engine/project/offer.h"
#include "toyond/engine/project/settings.h"

#define UNSANDBOXED "[NO SANDBOX, in the main checkout] "

/* The list holds a heading and then a line, for each line. */
static void add(struct strv *, const char *heading, const char *, ...)
    PRINTF_LIKE(3, 4);

/* The repository's words are kept to one line, so none can pass for ours. */
static void
add(struct strv *lines, const char *heading, const char *format, ...)
{
	char *raw, *line;

	XFORMAT(&raw, format);
	line = text_visible(raw, strlen(raw), false);
	strv_extend(lines, ARGV(heading, line));
	free(line);
	free(raw);
}

static void
add_each(struct strv *lines, const char *heading, const struct strv *values)
{
	STRV_FOREACH(value, values)
		add(lines, heading, "%s", value);
}

static void
add_list(struct strv *lines, const char *heading, const json_t *offer,
    const char *key)
{
	struct strv values = { 0 };

	json_to_strv(json_object_get(offer, key), &values);
	add_each(lines, heading, &values);
	strv_free(&values);
}

static void
add_commands(struct strv *lines, const char *heading,
    const struct setting_commands *all)
{
	for (size_t i = 0; i < all->count; i++) {
		const struct setting_command *c = &all->list[i];

		add(lines, heading, "%s%s%s%s%s",
		    c->unsandboxed ? UNSANDBOXED : "",
		    c->name != NULL ? c->name : "",
		    c->restarts ? " (restarted at each change)" : "",
		    c->name != NULL ? ": " : "", c->cmd);
	}
}

static void
add_settings(struct strv *lines, const struct settings *s)
{
	static const char *const routes[] = { "into your local branch",
		"and pushed, with your credentials",
		"by a pull request, with your credentials" };
	static const char *const methods[] = { "merged", "squashed",
		"rebased" };
	static const char *const allowed[RULE_KINDS] = {
		[RULE_HOST] = "Hosts that worktrees may reach",
		[RULE_READ] = "Paths that worktrees may read",
		[RULE_WRITE] = "Paths that worktrees may CHANGE",
		[RULE_SOCKET] = "Sockets that worktrees may use",
		[RULE_ENV] = "Your variables that worktrees get"
	};

	add_each(lines, "Setup, in each new worktree", &s->setup);
	add_commands(lines, "Servers", &s->run);
	if (s->run.count > 1)
		add(lines, "Preview", "%s", s->preview);
	if (s->check != NULL)
		add(lines, "Check, before landing", "%s", s->check);
	if (s->route != ROUTE_MERGE || s->method != METHOD_MERGE)
		add(lines, "Landing", "%s %s", methods[s->method],
		    routes[s->route]);
	add_commands(lines, "After landing, in the main checkout",
	    &s->after_land);
	add_each(lines, "Teardown, when a worktree goes", &s->teardown);
	add_each(lines, "Variables", &s->env);
	for (int kind = 0; kind < RULE_KINDS; kind++)
		add_each(lines, allowed[kind], &s->allow.of[kind]);
}

static void
list_offer(struct strv *lines, const json_t *offer)
{
	struct settings settings = { 0 };
	const char *name;
	json_t *file;

	settings_from_json(&settings, json_object_get(offer, "settings"));
	add_settings(lines, &settings);
	settings_free(&settings);

	add_list(lines,
	    "Hooks, plugins and MCP servers that agents load in auto", offer,
	    "agents");
	add_list(lines, "Copied from the main checkout, for agents to read too",
	    offer, "copy");
	add_list(lines, "Installed packages, copied from the main checkout",
	    offer, "dependencies");
	json_object_foreach(json_object_get(offer, "hosts"), name, file)
		add(lines,
		    offer_opens_hosts(offer) ?
			"Hosts and ports that its files name, which worktrees "
			"may then reach" :
			"Named in its files, but closed unless \"allow.hosts\" "
			"has them",
		    "%s (%s)", name, json_string_value(file));
	json_object_foreach(json_object_get(offer, "tokens"), name, file)
		add(lines, "Your registry tokens, for setup alone", "%s (%s)",
		    name, json_string_value(file));
	add_list(lines, "Take note", offer, "remarks");
}

static bool
has_line(const struct strv *lines, const char *heading, const char *line)
{
	for (size_t i = 0; i < lines->n; i += 2)
		if (strcmp(lines->v[i], heading) == 0 &&
		    strcmp(lines->v[i + 1], line) == 0)
			return true;
	return false;
}

static void
add_opening(struct buf *text, const char *project, const json_t *offer,
    bool changed)
{
	char *name = text_visible(project, strlen(project), false), *joined;
	struct strv files = { 0 };

	json_to_strv(json_object_get(offer, "files"), &files);
	joined = strv_join(&files, " and ");
	buf_addf(text, "Settings for %s, %s%s.\n", name,
	    files.n > 0 ? "from " :
			  "guessed from its files (toyon.json can change them)",
	    joined);
	if (changed)
		buf_adds(text,
		    "They have changed since you approved them; + marks what "
		    "is new.\n");
	free(joined);
	strv_free(&files);
	free(name);
}

char *
offer_text(const char *project, const json_t *offer, const json_t *before)
{
	struct strv lines = { 0 }, old = { 0 };
	struct buf text = { 0 };

	list_offer(&lines, offer);
	list_offer(&old, before);
	add_opening(&text, project, offer, before != NULL);

	for (size_t i = 0; i < lines.n; i += 2) {
		const char *heading = lines.v[i], *line = lines.v[i + 1];

		if (i == 0 || strcmp(heading, lines.v[i - 2]) != 0)
			buf_addf(&text, "\n%s:\n", heading);
		buf_addf(&text, "%c %s\n",
		    before != NULL && !has_line(&old, heading, line) ? '+' :
								       ' ',
		    line);
	}
	buf_adds(&text,
	    "\nCommands run in the sandbox unless marked.  If you "
	    "decline, none of this\nruns or opens, and worktrees and agents "
	    "still work.");
	strv_free(&lines);
	strv_free(&old);
	return buf_take(&text);
}
