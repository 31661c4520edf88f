/* Where a project's servers are found. */

#include <ctype.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "lib/system/platform.h"
#include "lib/terms/home.h"
#include "lib/xmalloc.h"
#include "toyond/engine/store.h"
#include "toyond/engine/worktree/worktree.h"

/* Away from what servers choose for themselves, and from each other. */
#define FIRST_PORT 4610
#define PORT_STEP 10

/* On the machine, each project has a block of its own, but for chance. */
#define FIRST_MACHINE_PORT 20000
#define MACHINE_BLOCK 16
#define MACHINE_BLOCKS 397

/* So has each worktree where all share it.  The job "serve" settles a clash. */
#define FIRST_SHARED_PORT 28000
#define SHARED_BLOCKS 1297

void
where_set_secret(char secret[SECRET_LEN + 1], const char *stored)
{
	if (stored != NULL && strlen(stored) == SECRET_LEN &&
	    strspn(stored, STORE_LETTERS) == SECRET_LEN)
		strlcpy(secret, stored, SECRET_LEN + 1);
	else
		store_spell(secret, SECRET_LEN);
}

const struct setting_command *
where_entry(const struct project *p, const char *name)
{
	RUN_FOREACH(entry, p)
		if (name != NULL && strcmp(entry->name, name) == 0)
			return entry;
	return NULL;
}

static unsigned
block_of(const char *id, unsigned first, unsigned blocks)
{
	unsigned hash = 0;

	for (const char *c = id; *c != '\0'; c++)
		hash = hash * 31 + (unsigned char)*c;
	return first + hash % blocks * MACHINE_BLOCK;
}

unsigned
where_port(const struct project *p, const struct worktree *w,
    const struct setting_command *entry)
{
	unsigned index = (unsigned)(entry - p->settings.run.list);
	unsigned port = FIRST_PORT + index * PORT_STEP;

	if (entry->unsandboxed || w == NULL)
		return block_of(p->id, FIRST_MACHINE_PORT, MACHINE_BLOCKS) +
		    index;
	if (!PLATFORM_HAS_NAMESPACES)
		return block_of(w->id, FIRST_SHARED_PORT, SHARED_BLOCKS) +
		    index;
	return port == (unsigned)home_port() ? port + 1 : port;
}

/* In one case, with a stand-in for all but letters and digits. */
static char *
respell(const char *name, int (*convert)(int), char stand_in)
{
	char *text = xstrdup(name);

	for (char *c = text; *c != '\0'; c++)
		*c = (char)(isalnum((unsigned char)*c) ?
			convert((unsigned char)*c) :
			stand_in);
	return text;
}

char *
where_variable(const char *server)
{
	return respell(server, toupper, '_');
}

char *
where_name(const struct worktree *w, const struct setting_command *entry)
{
	char *server = respell(entry->name, tolower, '-');
	char *name = xasprintf("%s-%s", server, w->secret);

	free(server);
	return name;
}

static char *
machine_url(const struct project *p, const struct setting_command *entry)
{
	return xasprintf("http://localhost:%u", where_port(p, NULL, entry));
}

char *
where_url(const struct worktree *w, const struct setting_command *entry)
{
	char *name, *url;

	if (entry->unsandboxed)
		return machine_url(w->project, entry);

	name = where_name(w, entry);
	url = xasprintf("http://%s.toyon.localhost:%d", name, home_port());
	free(name);
	return url;
}

char *
where_preview(const struct worktree *w)
{
	const struct setting_command *entry = where_entry(w->project,
	    w->project->settings.preview);

	return entry != NULL && w->phase <= PHASE_READY ? where_url(w, entry) :
							  NULL;
}

char *
where_preview_name(const struct worktree *w)
{
	const struct setting_command *entry = where_entry(w->project,
	    w->project->settings.preview);

	return entry != NULL && !entry->unsandboxed && w->phase <= PHASE_READY ?
	    where_name(w, entry) :
	    NULL;
}

const struct setting_command *
where_resolve(const char *name, struct worktree **found)
{
	size_t len = strlen(name);
	struct worktree *w;

	if (len <= SECRET_LEN)
		return NULL;
	TAILQ_FOREACH(w, &worktrees, entry)
		if (sodium_memcmp(name + len - SECRET_LEN, w->secret,
			SECRET_LEN) == 0)
			break;
	if ((*found = w) == NULL)
		return NULL;

	RUN_FOREACH(entry, w->project) {
		char *own = where_name(w, entry);
		bool same = strcmp(own, name) == 0;

		free(own);
		if (same && !entry->unsandboxed)
			return entry;
	}
	return NULL;
}

static void
add_variables(const struct setting_command *entry, unsigned port,
    const char *url, struct strv *env)
{
	char *name = where_variable(entry->name);
	struct strv added = { 0 };

	strv_addf(&added, "%s_PORT=%u", name, port);
	strv_addf(&added, "%s_URL=%s", name, url);
	strv_addf(&added, "VITE_%s_URL=%s", name, url);
	strv_mergeenv(env, &added);
	strv_free(&added);
	free(name);
}

void
where_add_env(const struct worktree *w, struct strv *env)
{
	RUN_FOREACH(entry, w->project) {
		char *url = where_url(w, entry);

		add_variables(entry, where_port(w->project, w, entry), url,
		    env);
		free(url);
	}
}

void
where_add_machine_env(const struct project *p, struct strv *env)
{
	RUN_FOREACH(entry, p) {
		char *url = machine_url(p, entry);

		if (entry->unsandboxed)
			add_variables(entry, where_port(p, NULL, entry), url,
			    env);
		free(url);
	}
}

void
where_add_hosts(const struct project *p, struct strv *hosts)
{
	RUN_FOREACH(entry, p)
		if (entry->unsandboxed)
			strv_addf(hosts, "localhost:%u",
			    where_port(p, NULL, entry));
}

static void
describe(const struct worktree *w, const struct setting_command *entry,
    struct buf *note)
{
	char *url = where_url(w, entry);

	buf_addf(note, "\n- %s (`%s`): %s", entry->name, entry->cmd, url);
	if (entry->unsandboxed)
		buf_adds(note,
		    ", outside the sandbox, shared by all worktrees");
	else
		buf_addf(note, ", log in %s/worktrees/%s/logs/%s.log",
		    home_dir(), w->id, entry->name);
	free(url);
}

void
where_tell_agent(struct worktree *w)
{
	struct buf note = { 0 };

	if (w->project->settings.run.count == 0)
		return;

	buf_adds(&note,
	    "Toyon runs this worktree's dev servers, so do not start them "
	    "yourself. A request to a server's URL starts them, from your "
	    "shell as from the user's browser. One that has crashed answers "
	    "with the reason, and is tried again after your turn.");
	RUN_FOREACH(entry, w->project)
		describe(w, entry, &note);

	if (w->told_where == NULL ||
	    strcmp(w->told_where, buf_str(&note)) != 0) {
		xstrset(&w->told_where, buf_str(&note));
		chat_context(w, w->told_where);
	}
	buf_free(&note);
}
