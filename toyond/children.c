/* The parent's children: started, introduced, restarted and stopped. */

#include <sys/queue.h>
#include <sys/wait.h>

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/ipc/child.h"
#include "lib/log.h"
#include "lib/loop.h"
#include "lib/system/process.h"
#include "lib/terms/home.h"
#include "lib/xmalloc.h"
#include "toyond/children.h"

#define START_MS 60000 /* for all to get ready */
#define STOP_MS 5000   /* for all to go of their own accord */
#define PAUSE_MS 100   /* before a second restart in a row; it doubles */
#define PAUSE_MAX_MS 6400
#define STEADY_SECONDS 10 /* a child that lived so long is in no crash loop */

#define OWN "TOYON_HOME TOYON_PORT "
#define PROXY "HTTPS_PROXY https_proxy HTTP_PROXY http_proxy NO_PROXY no_proxy"

static const struct {
	const char *name, *program;
	const char *variables; /* that it gets, or "" for all */
} roles[ROLE_COUNT] = {
	[ROLE_FRONT] = { "toyond: front", "toyon-front", OWN },
	[ROLE_ENGINE] = { "toyond: engine", "toyon-roles", "" },
	[ROLE_EGRESS] = { "toyond: egress", "toyon-roles", OWN PROXY },
	[ROLE_POLICYD] = { "toyon-policyd", "toyon-policyd", OWN },
	[ROLE_SANDBOXD] = { "toyon-sandboxd", "toyon-sandboxd", "" },
	[ROLE_CHAT] = { "toyond: chat", "toyon-roles", OWN "HOME" },
};

static struct child {
	struct chan *chan; /* NULL until it is restarted */
	struct event *restart;
	time_t born;
	pid_t pid;
	unsigned level, pause;
	bool ready;
} children[ROLE_CHAT];

struct chat {
	LIST_ENTRY(chat) entry;
	uint32_t id;
	pid_t pid;
};

static LIST_HEAD(, chat) chats;
static struct setup *setup;
static bool running, stopping, failed;
static struct event *deadline;

static pid_t
spawn(enum role role, int sock)
{
	int fds[PROTO_FDS] = { -1, -1, setup->log, [PROTO_FD] = sock };
	struct strv names = { 0 }, env = { 0 };

	/* toyon-sandboxd has sandboxes to end before it goes. */
	pid_t pid = process_fork(role == ROLE_SANDBOXD ? SIGTERM : SIGKILL);

	if (pid != 0)
		return pid;
	memcpy(&fds[PROTO_PORT_FD], setup->ports, sizeof(setup->ports));
	fd_arrange(fds, role == ROLE_FRONT ? PROTO_FDS : PROTO_FD + 1);

	strv_split(&names, roles[role].variables, " ");
	STRV_FOREACH(name, &names)
		if (getenv(name) != NULL)
			strv_setenv(&env, name, getenv(name));
	if (chdir("/") == 0)
		execve(home_program(roles[role].program),
		    (char *const *)ARGV(roles[role].name),
		    names.n > 0 ? env.v : environ);
	fatal("cannot run %s", home_program(roles[role].program));
}

static bool
handle_ready(void *arg, struct msg *m)
{
	struct child *sender = arg;

	sender->level = msg_get_u32(m);
	sender->ready = true;
	for (enum role role = 0; role < ROLE_CHAT; role++)
		if (!children[role].ready || running)
			return msg_end(m);
	running = true;
	event_del(deadline);
	setup->report(true);
	return msg_end(m);
}

/* If the fork fails, the engine learns it from the closed socket. */
static bool
handle_chat_spawn(void *arg, struct msg *m)
{
	struct chat *chat = xcalloc(1, sizeof(*chat));

	*chat = (struct chat){ .id = m->id, .pid = spawn(ROLE_CHAT, m->fd) };
	if (chat->pid == -1) {
		log_warn("cannot start a chat");
		free(chat);
	} else
		LIST_INSERT_HEAD(&chats, chat, entry);
	return msg_end(m);
}

static bool
handle_chat_kill(void *arg, struct msg *m)
{
	struct chat *chat;

	LIST_FOREACH(chat, &chats, entry)
		if (chat->id == m->id)
			kill(chat->pid, SIGKILL);
	return msg_end(m);
}

static bool
handle_processes(void *arg, struct msg *m)
{
	struct msg done = msg_new(MSG_DONE, m->id);
	struct strv rows = { 0 };

	for (enum role role = 0; role < ROLE_CHAT; role++) {
		strv_add(&rows, child_role_name(role));
		strv_addf(&rows, "%d", (int)children[role].pid);
		strv_addf(&rows, "%u", children[role].level);
	}
	msg_put_strv(&done, &rows);
	strv_free(&rows);
	chan_send(children[ROLE_ENGINE].chan, &done);
	return msg_end(m);
}

static const struct msg_rule from_engine[] = {
	{ MSG_READY, MSG_NO_FD, handle_ready },
	{ MSG_CHAT_SPAWN, MSG_NEEDS_FD, handle_chat_spawn },
	{ MSG_CHAT_KILL, MSG_NO_FD, handle_chat_kill },
	{ MSG_PROCESSES, MSG_NO_FD, handle_processes },
	{ MSG_NONE },
};

static const struct msg_rule from_others[] = {
	{ MSG_READY, MSG_NO_FD, handle_ready },
	{ MSG_NONE },
};

static void
channel_closed(void *arg)
{
	struct child *c = arg;

	chan_free(&c->chan);
	kill(c->pid, SIGKILL);
}

static void
introduce(const enum role link[2])
{
	int pair[2];

	if (fd_socketpair(pair) == -1)
		fatal("cannot make a channel");
	for (int i = 0; i < 2; i++) {
		struct msg m = msg_new(MSG_PEER, 0);

		msg_put_u32(&m, link[!i]);
		m.fd = pair[i];
		chan_send(children[link[i]].chan, &m);
	}
}

static void
start(int fd, short what, void *arg)
{
	static const enum role links[][2] = { { ROLE_ENGINE, ROLE_POLICYD },
		{ ROLE_ENGINE, ROLE_SANDBOXD }, { ROLE_ENGINE, ROLE_EGRESS },
		{ ROLE_ENGINE, ROLE_FRONT }, { ROLE_SANDBOXD, ROLE_EGRESS },
		{ ROLE_EGRESS, ROLE_FRONT } };
	struct child *c = arg;
	enum role role = (enum role)(c - children);
	int pair[2];

	c->born = time(NULL);
	if (fd_socketpair(pair) == -1 || (c->pid = spawn(role, pair[1])) == -1)
		fatal("cannot start %s", child_role_name(role));
	close(pair[1]);
	c->chan = chan_new(pair[0], child_role_name(role),
	    role == ROLE_ENGINE ? from_engine : from_others, channel_closed, c);

	for (size_t i = 0; i < nitems(links); i++)
		if ((links[i][0] == role &&
			children[links[i][1]].chan != NULL) ||
		    (links[i][1] == role && children[links[i][0]].chan != NULL))
			introduce(links[i]);
}

/* Called again by the deadline, it kills; orphans are next round's children. */
static void
stop(int signal, short what, void *arg)
{
	if (stopping && what == EV_TIMEOUT) {
		process_signal_children(SIGKILL);
		loop_after(deadline, PAUSE_MS);
	}
	if (stopping)
		return;

	stopping = true;
	failed = !running && what != EV_SIGNAL;
	if (what == EV_TIMEOUT)
		log_warnx("a child did not get ready in time");
	if (!running)
		setup->report(false);
	for (enum role role = 0; role < ROLE_CHAT; role++) {
		chan_free(&children[role].chan);
		event_del(children[role].restart);
	}
	loop_after(deadline, STOP_MS);

	/* Our exit would free the lock first, and the next daemon be early. */
	for (size_t i = 0; i < nitems(setup->ports); i++)
		fd_close(&setup->ports[i]);

	/* There may be no child left to say that it has gone. */
	raise(SIGCHLD);
}

static void
ended(enum role role, int code)
{
	struct child *c = &children[role];

	/* That is how toyon-policyd asks to see the disk afresh. */
	bool meant = role == ROLE_POLICYD && c->ready && code == 0;

	chan_free(&c->chan);
	c->pid = 0;
	c->ready = false;
	if (meant || time(NULL) - c->born >= STEADY_SECONDS)
		c->pause = 0;
	loop_after(c->restart, c->pause);
	if (c->pause < PAUSE_MAX_MS)
		c->pause = c->pause > 0 ? 2 * c->pause : PAUSE_MS;

	if (!meant)
		log_warnx("%s ended with status %d", child_role_name(role),
		    code);
	if (!meant && !running)
		stop(0, 0, NULL);
}

static void
reap(int signal, short what, void *arg)
{
	struct chat *chat, *next;
	int status;
	pid_t pid;

	while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
		/* A transcript has one writer: chats go with their engine. */
		LIST_FOREACH_SAFE(chat, &chats, entry, next)
			if (chat->pid == pid) {
				LIST_REMOVE(chat, entry);
				free(chat);
			} else if (pid == children[ROLE_ENGINE].pid &&
			    !stopping)
				kill(chat->pid, SIGKILL);
		for (enum role role = 0; role < ROLE_CHAT; role++)
			if (children[role].pid == pid && !stopping)
				ended(role, process_exit_code(status));
	}

	/* Orphans come to us, so with no child there is no descendant. */
	if (pid == -1 && stopping) {
		log_info("stopped");
		exit(failed);
	}
}

void
children_run(struct setup *made)
{
	setup = made;
	process_adopt_orphans();
	loop_signal(SIGCHLD, reap, NULL);
	loop_signal(SIGTERM, stop, NULL);
	loop_signal(SIGINT, stop, NULL);
	loop_signal(SIGHUP, stop, NULL);
	deadline = loop_timer(stop, NULL);
	loop_after(deadline, START_MS);

	for (enum role role = 0; role < ROLE_CHAT; role++) {
		children[role].restart = loop_timer(start, &children[role]);
		start(-1, 0, &children[role]);
	}
	loop_run();
}
