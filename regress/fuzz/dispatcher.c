/*
 * The dispatcher's sites, with a script in place of its children.  A line is
 * what the engine asks, or what a child of the worktree "one" says or does.
 * The worktree "two" has a sandbox too, which none of that may disturb.
 */

#include <unistd.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/terms/home.h"
#include "lib/xmalloc.h"
#include "regress/fuzz/peers.h"
#include "toyon-sandboxd/runner.h"
#include "toyon-sandboxd/site.h"
#include "toyon-sandboxd/spawn.h"

#define CHILDREN_MAX 64
#define REQUESTS_MAX 32

struct spawn {
	struct peer peer;
	struct spawn_plan plan;
	bool alive, told_to_end;
};

struct spawn *__wrap_spawn(const struct spawn_plan *, int *);
void __wrap_spawn_end(struct spawn *, int);
void __wrap_spawn_end_within(struct spawn *, int, unsigned);

static struct spawn children[CHILDREN_MAX], *last_job;
static size_t child_count;
static struct peer engine, egress;
static unsigned answers[REQUESTS_MAX], request_count;

struct spawn *
__wrap_spawn(const struct spawn_plan *plan, int *sock)
{
	struct spawn *child = &children[child_count];

	if (child_count == CHILDREN_MAX)
		return NULL;
	child_count++;
	*child = (struct spawn){ .plan = *plan, .alive = true };
	*sock = peer_connect(&child->peer);
	return child;
}

void
__wrap_spawn_end(struct spawn *child, int signal)
{
	ENSURE(child != NULL && child->alive);
	child->told_to_end = true;
}

void
__wrap_spawn_end_within(struct spawn *child, int signal, unsigned milliseconds)
{
	__wrap_spawn_end(child, signal);
}

static void
end_child(struct spawn *child, const char *said)
{
	child->alive = false;
	chan_free(&child->peer.chan);
	child->plan.ended(child->plan.arg, *said != '\0', said);
}

static void
be_engine(struct peer *p, struct msg *m)
{
	if (m->type == MSG_DONE || m->type == MSG_FAILED)
		ENSURE(m->id < request_count && ++answers[m->id] == 1);
	else if (m->type == MSG_ASLEEP)
		ENSURE(strcmp(msg_get_str(m), "one") == 0);
	else
		ENSURE(m->type == MSG_PROGRESS);
}

static void
lose_engine(void *arg)
{
	ENSURE(!"the engine's channel lasts");
}

static void
be_egress(struct peer *p, struct msg *m)
{
	if (m->type == MSG_NET_HOSTS)
		peer_sayf(p, "DONE %u\tu0", m->id);
}

/* The message goes the way of the engine's, so that no string is NULL. */
static struct site *
site_named(char *id)
{
	struct spec spec = { id, "app", "/app", "/app/.git", id, "main" };
	struct msg m = msg_new(MSG_SANDBOX_UPDATE, 0);

	spec_put(&m, &spec);
	spec_get(&m, &spec);
	msg_free(&m);
	return site_update(&spec);
}

static struct asker
next_asker(void)
{
	return (struct asker){ engine_line.serial, request_count++ };
}

/* toyon-net is not in a sandbox, and does as it should. */
static void
settle(void)
{
	struct site *site;

	peer_settle();
	LIST_FOREACH(site, &sites, entry) {
		struct spawn *helper = site->network.helper;

		if (helper == NULL)
			continue;
		peer_sayf(&helper->peer, "NAMESPACE 0\tf");
		peer_sayf(&helper->peer, "NAMESPACE 0\tf");
		peer_sayf(&helper->peer, "DONE 0");
		end_child(helper, "");
	}
	peer_settle();
}

static void
knock(struct site *site, enum sandbox_kind kind)
{
	sandbox_knock(&site->sandboxes[kind], next_asker(), DOOR_RUN,
	    &(struct strv){ 0 }, fd_memory_file(), true);
}

static struct spawn *
start(void)
{
	static const struct msg_rule nothing[] = { { MSG_NONE } };
	struct site *two = site_named("two");

	for (const char *const *folder =
		 ARGV("one/files", "one/git", "two/files", "two/git");
	     *folder != NULL; folder++) {
		char *path = home_path("worktrees/%s", *folder);

		ENSURE(file_mkdirs(path) == 0);
		free(path);
	}
	engine.hear = be_engine;
	egress.hear = be_egress;
	line_open(&engine_line,
	    chan_new(peer_connect(&engine), "the engine", nothing, lose_engine,
		NULL));
	network_meet_egress(peer_connect(&egress));

	knock(two, SANDBOX_WORK);
	settle();
	peer_sayf(&two->sandboxes[SANDBOX_WORK].process->peer, "READY 0\tu0");
	return two->sandboxes[SANDBOX_WORK].process;
}

/* "open KIND", "stop" or "job". */
static void
ask(char *line)
{
	const char *verb = fuzz_cut(&line, " ");
	struct site *site = site_named("one");

	if (strcmp(verb, "open") == 0)
		knock(site, (unsigned char)*line % 2);
	if (strcmp(verb, "stop") == 0) {
		site_stop(site);
		site_await(site, next_asker());
	}
	if (strcmp(verb, "job") == 0) {
		last_job = &children[child_count % CHILDREN_MAX];
		runner_start(site, job_find("serve"), NULL, next_asker());
		if (child_count == CHILDREN_MAX)
			last_job = NULL;
	}
}

/* "job", or the number of a worker's kind of sandbox. */
static struct spawn *
child_named(const char *name)
{
	const struct site *site = site_find("one");

	if (strcmp(name, "job") == 0)
		return last_job;
	if (site == NULL || *name < '0' || *name >= '0' + SANDBOX_KINDS)
		return NULL;
	return site->sandboxes[*name - '0'].process;
}

static void
play(char *line)
{
	const char *name = fuzz_cut(&line, " ");
	struct spawn *child = child_named(name);

	if (strcmp(name, "engine") == 0 && request_count < REQUESTS_MAX)
		ask(line);
	else if (child == NULL || !child->alive)
		return;
	else if (strncmp(line, "exits", strlen("exits")) == 0)
		end_child(child, line + strlen("exits"));
	else if (strcmp(line, "hangs up") == 0)
		chan_free(&child->peer.chan);
	else
		peer_say(&child->peer, line);
}

FUZZ_FORKED(dispatcher)
{
	const struct spawn *neighbour = start();

	for (settle(); *data != '\0'; settle())
		play(fuzz_cut(&data, "\n"));

	/* Once its children have gone, all is answered and nothing is kept. */
	for (size_t i = 0; i < child_count; i++, settle())
		if (children[i].alive && &children[i] != neighbour)
			end_child(&children[i], "");
	for (unsigned i = 0; i < request_count; i++)
		ENSURE(answers[i] == 1);
	ENSURE(site_find("one") == NULL && !neighbour->told_to_end);
}
