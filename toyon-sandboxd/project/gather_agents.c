/*
 * Finding what configures agents.  Worktrees get it from a commit, so it is
 * read there: the main checkout's files may say something else.
 */

#include <stdlib.h>
#include <string.h>

#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/git.h"
#include "toyon-sandboxd/jobs/job.h"
#include "toyon-sandboxd/project/gather.h"

#define TEXT_MAX (256 * KB)
#define CODE_MAX 2000
#define ID_SHOWN 20

enum use {
	SETTINGS,
	CODE,	/* a file or a folder, which is known by its id */
	PROMPTS /* a folder of Markdown, whose heads may set hooks */
};

static const struct place {
	const char *path;
	enum use use;
} places[] = {
	{ ".mcp.json", SETTINGS },
	{ ".claude/settings.json", SETTINGS },
	{ ".claude/settings.local.json", SETTINGS },
	{ ".claude/hooks", CODE },
	{ ".claude/agents", PROMPTS },
	{ ".claude/commands", PROMPTS },
	{ ".claude/skills", PROMPTS },
	{ ".codex/config.toml", SETTINGS },
	{ ".codex/hooks.json", SETTINGS },
	{ ".codex/hooks", CODE },
	{ "opencode.json", SETTINGS },
	{ "opencode.jsonc", SETTINGS },
	{ ".opencode/opencode.json", SETTINGS },
	{ ".opencode/opencode.jsonc", SETTINGS },
	{ ".opencode/package.json", CODE },
	{ ".opencode/plugin", CODE },
	{ ".opencode/plugins", CODE },
	{ ".opencode/tool", CODE },
	{ ".opencode/tools", CODE },
};

struct object {
	const char *id, *type; /* "" if there is none */
	const char *bytes;
	size_t len;
};

/* Each answer is a line, and then as many bytes as it ends by saying. */
static struct object
next_object(const struct buf *out, size_t *at)
{
	const char *head = buf_str(out) + *at;
	struct object object = { "", "", "" };
	size_t len = strcspn(head, "\n");
	struct strv words = { 0 };

	strv_split(&words, xstrndup(head, len), " ");
	if (words.n < 2 || head[len] != '\n')
		job_fail("cannot understand git cat-file's \"%.80s\"", head);
	*at += len + 1;
	if (strcmp(words.v[words.n - 1], "missing") == 0)
		return object;

	len = strtoul(words.v[words.n - 1], NULL, 10);
	if (len >= out->len - *at)
		job_fail("git cat-file was cut short");
	if (words.n == 3)
		object = (struct object){ words.v[0], words.v[1],
			out->data + *at, len };
	*at += len + 1;
	return object;
}

static void
add_code(struct strv *found, const char *path, const char *id)
{
	static size_t count;

	if (++count > CODE_MAX)
		job_fail("the repository has more than %d hooks and plugins "
			 "for agents, which is too many to show; remove some",
		    CODE_MAX);
	findings_add(found, FOUND_PLUGIN, path, xstrndup(id, ID_SHOWN));
}

static void
add_folder(const struct git *git, struct strv *found, const char *path,
    const char *tree)
{
	struct buf out = git_pipe(git, NULL, "ls-tree", "-z",
	    "--format=%(objectname) %(path)", tree, NULL);
	const char *entry;

	for (size_t at = 0; (entry = git_field(&out, &at)) != NULL;)
		add_code(found,
		    xasprintf("%s/%s", path, strchr(entry, ' ') + 1), entry);
}

static void
add_prompts(const struct git *git, struct strv *found, const char *path,
    const char *tree)
{
	struct command grep = { 0 };
	const char *entry;

	if (git_run(git, &grep,
		ARGV("grep", "--no-color", "--no-textconv", "-l", "-z", "-E",
		    "^[ {\"']*(hooks|mcpServers)[\"']? *:", tree, "--",
		    "*.md")) > 1)
		job_fail("cannot search %s: %s", path, buf_str(&grep.err));
	for (size_t at = 0; (entry = git_field(&grep.out, &at)) != NULL;)
		add_code(found,
		    xasprintf("%s/%s", path, entry + strlen(tree) + 1),
		    git_ask(git, "rev-parse", entry, NULL));
}

void
gather_agents(const struct spec *spec, const char *ref, struct strv *found)
{
	const struct git git = { .folder = spec->gitdir, .dir = spec->gitdir };
	struct buf names = { 0 }, out;
	size_t at = 0;

	for (size_t i = 0; i < nitems(places); i++)
		buf_addf(&names, "%s:%s\n", ref, places[i].path);
	out = git_pipe(&git, &names, "cat-file", "--batch", "--follow-symlinks",
	    NULL);

	for (const struct place *p = places; p < places + nitems(places); p++) {
		struct object o = next_object(&out, &at);

		if (strcmp(o.type, "tree") == 0)
			(p->use == PROMPTS ? add_prompts : add_folder)(&git,
			    found, p->path, o.id);
		else if (strcmp(o.type, "blob") != 0 || p->use == PROMPTS)
			continue;
		else if (p->use == SETTINGS && o.len <= TEXT_MAX)
			findings_add(found, FOUND_AGENT, p->path,
			    text_repair(o.bytes, o.len));
		else
			add_code(found, p->path, o.id);
	}
}
