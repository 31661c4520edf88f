/*
 * The hooks, plugins and MCP servers that a repository configures for agents.
 */

#include <stdlib.h>
#include <string.h>

#include "lib/terms/findings.h"
#include "lib/text.h"
#include "toyond/engine/chat/briefing.h"
#include "toyond/engine/project/hooks.h"
#include "toyond/engine/sandboxd.h"
#include "toyond/engine/worktree/worktree.h"

/* Other keys by which one agent or another loads or runs code. */
static const char *const potent[] = { "enabledPlugins",
	"extraKnownMarketplaces", "statusLine", "fileSuggestion",
	"apiKeyHelper", "awsAuthRefresh", "awsCredentialExport",
	"otelHeadersHelper", "env", "plugin", "formatter", "lsp", "provider",
	"experimental" };

static void
add_words(struct buf *line, const json_t *value)
{
	char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_SORT_KEYS);
	struct strv words = { 0 };

	if (json_is_string(value))
		buf_addf(line, " %s", json_string_value(value));
	else if (json_to_strv(value, &words))
		STRV_FOREACH(word, &words)
			buf_addf(line,
			    strchr(word, ' ') != NULL ? " \"%s\"" : " %s",
			    word);
	else if (text != NULL)
		buf_addf(line, " %s", text);
	strv_free(&words);
	free(text);
}

/* What it runs comes first, and then all else that it has. */
static void
add_entry(struct strv *lines, const char *file, const char *what,
    const char *name, json_t *entry)
{
	json_t *rest = json_copy(entry);
	struct buf line = { 0 };

	buf_addf(&line, "%s: %s%s:", file, what, name);
	for (const char *const *key = ARGV("command", "args", "url");
	     *key != NULL; key++) {
		add_words(&line, json_object_get(rest, *key));
		json_object_del(rest, *key);
	}
	if (json_object_size(rest) < json_object_size(entry))
		json_object_del(rest, "type");
	if (!json_is_object(rest) || json_object_size(rest) > 0)
		add_words(&line, rest);

	strv_add(lines, buf_str(&line));
	buf_free(&line);
	json_decref(rest);
}

static void
add_hooks(struct strv *lines, const char *file, const char *event,
    json_t *groups)
{
	json_t *group, *hook;
	size_t i, j;

	if (!json_is_array(groups))
		add_entry(lines, file, "hook on ", event, groups);
	json_array_foreach(groups, i, group) {
		if (!json_is_array(json_object_get(group, "hooks")))
			add_entry(lines, file, "hook on ", event, group);
		json_array_foreach(json_object_get(group, "hooks"), j, hook)
			add_entry(lines, file, "hook on ", event, hook);
	}
}

static void
add_json(struct strv *lines, const char *file, json_t *settings)
{
	const char *name;
	json_t *value;

	json_object_foreach(json_object_get(settings, "hooks"), name, value)
		add_hooks(lines, file, name, value);
	json_object_foreach(json_object_get(settings, "mcpServers"), name,
	    value)
		add_entry(lines, file, "MCP server ", name, value);
	json_object_foreach(json_object_get(settings, "mcp"), name, value)
		add_entry(lines, file, "MCP server ", name, value);
	for (size_t i = 0; i < nitems(potent); i++)
		if ((value = json_object_get(settings, potent[i])) != NULL)
			add_entry(lines, file, "", potent[i], value);
}

/* What is not understood here is shown whole, as an agent may understand it. */
static void
add_text(struct strv *lines, const char *file, const char *text)
{
	struct strv rows = { 0 };
	struct buf line = { 0 };

	strv_split(&rows, text, "\r\n");
	STRV_FOREACH(whole, &rows) {
		const char *row = whole + strspn(whole, " \t");

		if (*row == '[' && line.len > 0) {
			strv_addf(lines, "%s:%s", file, line.data);
			buf_free(&line);
		}
		if (*row != '#' && *row != '\0')
			buf_addf(&line, " %s", row);
	}
	if (line.len > 0)
		strv_addf(lines, "%s:%s", file, line.data);
	buf_free(&line);
	strv_free(&rows);
}

void
hooks_list(const struct strv *found, struct strv *lines)
{
	FINDINGS_FOREACH(f, found) {
		char *mistake = NULL;
		json_t *settings;

		if (strcmp(f[0], FOUND_PLUGIN) == 0)
			strv_addf(lines, "%s (version %s)", f[1], f[2]);
		if (strcmp(f[0], FOUND_AGENT) != 0 || *f[2] == '\0')
			continue;

		settings = json_load_written(f[2], strlen(f[2]), f[1],
		    &mistake);
		if (json_is_object(settings))
			add_json(lines, f[1], settings);
		else
			add_text(lines, f[1], f[2]);
		json_decref(settings);
		free(mistake);
	}
}

enum step
hooks_gather(struct task *t)
{
	return sandboxd_job(t, "hooks", NULL);
}

enum step
hooks_judge(struct task *t)
{
	struct worktree *w = t->worktree;
	const struct approval *approval = &w->project->approval;
	bool declined = approval->offer != NULL && approval->declined;
	struct strv lines = { 0 };
	bool unseen = false;

	hooks_list(&t->results, &lines);
	STRV_FOREACH(line, &lines) {
		char *shown = text_repair(line, strlen(line));

		unseen |= !strv_has(&approval->hooks, shown);
		free(shown);
	}
	strv_free(&lines);

	w->hooks_approved = !declined && !unseen;
	if (!unseen || declined || w->mode != MODE_AUTO)
		return STEP_NEXT;

	/* An agent that runs with them is replaced, and its start says so. */
	if (t == w->run.starting)
		chat_note(w,
		    "The repository's hooks, plugins and MCP servers are "
		    "off, as you have not approved them all; toyonctl open "
		    "shows them.");
	approval_review_soon(w->project);
	return STEP_NEXT;
}

static enum step
replace_if_changed(struct task *t)
{
	struct worktree *w = t->worktree;

	if (w->run.launch.trusted != briefing_trusts(w))
		agent_replace(w,
		    w->hooks_approved ?
			"the repository's hooks were approved" :
			"the repository's hooks are not approved");
	return STEP_NEXT;
}

void
hooks_check_again(struct worktree *w)
{
	static step_fn *const steps[] = { HOOKS_CHECK, replace_if_changed,
		NULL };

	if (agent_running(w) && w->mode == MODE_AUTO)
		task_new(steps, NULL)->worktree = w;
}
