/* The parent's children: started, introduced, restarted and stopped. */

#include <sys/queue.h>
#include <sys/wait.h>

#include <signal.h>
#include <sodium.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "lib/child.h"
#include "lib/fd.h"
#include "lib/file.h"
#include "lib/log.h"
#include "lib/loop.h"
#include "lib/process.h"
#include "lib/xmalloc.h"
#include "toyond/children.h"
#include "toyond/spawn.h"

#define START_MS 60000 /* for all to get ready */
#define STOP_MS 5000   /* for all to go of their own accord */
#define PAUSE_MS 100   /* before a second restart in a row; it doubles */
#define PAUSE_MAX_MS 6400
#define STEADY_SECONDS 10 /* a child that lived so long is in no crash loop */

struct child {
	enum role role;
	pid_t pid; /* 0 until it is restarted */
	struct chan *chan;
	bool ready;
	unsigned level;
	time_t born;
	unsigned pause;
	struct event *restart;
};

struct chat {
	LIST_ENTRY(chat) entry;
	uint32_t id;
	pid_t pid;
};

static const enum role links[][2] = {
	{ ROLE_ENGINE, ROLE_POLICYD },
	{ ROLE_ENGINE, ROLE_SANDBOXD },
	{ ROLE_ENGINE, ROLE_EGRESS },
	{ ROLE_ENGINE, ROLE_FRONT },
	{ ROLE_SANDBOXD, ROLE_EGRESS },
	{ ROLE_EGRESS, ROLE_FRONT },
};

static struct child children[ROLE_CHAT];
static LIST_HEAD(, chat) chats;
static struct setup *setup;
static void (*started)(bool);
static enum {
	STARTING,
	RUNNING,
	STOPPING,
	GIVING_UP
} state;
static struct event *deadline;

#define FOREACH_CHILD(c) \
	for (struct child *c = children; c < children + nitems(children); c++)

static bool
handle_ready(void *arg, struct msg *m)
{
	struct child *sender = arg;

	sender->level = msg_get_u32(m);
	if (!msg_end(m) || sender->ready)
		return false;
	sender->ready = true;

	FOREACH_CHILD(c)
		if (!c->ready)
			return true;
	if (state == STARTING) {
		state = RUNNING;
		event_del(deadline);
		started(true);
	}
	return true;
}

/* If the fork fails, the engine learns it from the closed socket. */
static bool
handle_chat_spawn(void *arg, struct msg *m)
{
	struct chat *chat;
	pid_t pid;

	if (!msg_end(m))
		return false;
	if ((pid = spawn_role(ROLE_CHAT, m->fd, setup->log)) == -1) {
		log_warn("cannot start a chat");
		return true;
	}

	chat = xcalloc(1, sizeof(*chat));
	*chat = (struct chat){ .id = m->id, .pid = pid };
	LIST_INSERT_HEAD(&chats, chat, entry);
	return true;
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

	FOREACH_CHILD(c) {
		strv_add(&rows, child_role_name(c->role));
		strv_addf(&rows, "%d", (int)c->pid);
		strv_addf(&rows, "%u", c->level);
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

/* A file that cannot be read counts as empty, as it does for libc. */
static bool
handle_resolver_ask(void *arg, struct msg *m)
{
	static const char *const paths[] = { "/etc/hosts", "/etc/resolv.conf" };
	struct msg files = msg_new(MSG_RESOLVER, m->id);

	for (size_t i = 0; i < nitems(paths); i++) {
		struct buf text = { 0 };

		if (file_read(paths[i], &text, MSG_MAX / 3) == -1)
			buf_free(&text);
		msg_put_bytes(&files, buf_str(&text), text.len);
		buf_free(&text);
	}
	chan_send(children[ROLE_EGRESS].chan, &files);
	return msg_end(m);
}

static const struct msg_rule from_egress[] = {
	{ MSG_READY, MSG_NO_FD, handle_ready },
	{ MSG_RESOLVER_ASK, MSG_NO_FD, handle_resolver_ask },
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

static const struct msg_rule *
rules_for(enum role role)
{
	if (role == ROLE_ENGINE)
		return from_engine;
	return role == ROLE_EGRESS ? from_egress : from_others;
}

static void
start(struct child *c)
{
	int pair[2];

	c->born = time(NULL);
	if (fd_socketpair(pair) == -1 ||
	    (c->pid = spawn_role(c->role, pair[1], setup->log)) == -1)
		fatal("cannot start %s", child_role_name(c->role));
	close(pair[1]);
	c->chan = chan_new(pair[0], child_role_name(c->role),
	    rules_for(c->role), channel_closed, c);
}

static void
send_peer(enum role to, enum role peer, int sock)
{
	struct msg m = msg_new(MSG_PEER, 0);

	msg_put_u32(&m, peer);
	m.fd = sock;
	chan_send(children[to].chan, &m);
}

/* Makes the channels of one child, or of all if it is NULL. */
static void
introduce(const struct child *c)
{
	for (size_t i = 0; i < nitems(links); i++) {
		enum role a = links[i][0], b = links[i][1];
		int pair[2];

		if ((c != NULL && c->role != a && c->role != b) ||
		    children[a].chan == NULL || children[b].chan == NULL)
			continue;
		if (fd_socketpair(pair) == -1)
			fatal("cannot make a channel");
		send_peer(a, b, pair[0]);
		send_peer(b, a, pair[1]);
	}
}

static void
send_listener(struct child *c, int listener)
{
	struct msg m = msg_new(MSG_LISTENER, 0);

	if ((m.fd = dup(listener)) == -1)
		fatal("cannot copy a listener");
	chan_send(c->chan, &m);
}

/* Comes last, so that no request finds a child without its siblings. */
static void
equip(struct child *c)
{
	unsigned char hash[crypto_generichash_BYTES];
	struct msg m = msg_new(MSG_TOKEN_HASH, 0);

	if (c->role == ROLE_ENGINE) {
		chan_send_str(c->chan, MSG_TOKEN, 0, setup->token);
		send_listener(c, setup->control);
	} else if (c->role == ROLE_FRONT) {
		crypto_generichash(hash, sizeof(hash),
		    (unsigned char *)setup->token, TOKEN_LEN, NULL, 0);
		msg_put_bytes(&m, hash, sizeof(hash));
		chan_send(c->chan, &m);
		for (size_t i = 0; i < setup->listener_count; i++)
			send_listener(c, setup->listeners[i]);
	}
}

static void
restart(int fd, short what, void *arg)
{
	start(arg);
	introduce(arg);
	equip(arg);
}

static void
stop(bool failed)
{
	if (state >= STOPPING)
		return;
	if (state == STARTING)
		started(false);
	state = failed ? GIVING_UP : STOPPING;

	fd_close(&setup->control);
	while (setup->listener_count > 0)
		close(setup->listeners[--setup->listener_count]);
	FOREACH_CHILD(c) {
		chan_free(&c->chan);
		loop_free(&c->restart);
	}
	loop_after(deadline, STOP_MS);

	/* There may be no child left to say that it has gone. */
	raise(SIGCHLD);
}

static void
ended(struct child *c, int code)
{
	/* That is how toyon-policyd asks to see the disk afresh. */
	bool meant = c->role == ROLE_POLICYD && c->ready && code == 0;
	struct chat *chat;

	chan_free(&c->chan);
	c->pid = 0;
	c->ready = false;
	if (state >= STOPPING)
		return;

	/* A transcript has one writer, and the next engine starts its own. */
	if (c->role == ROLE_ENGINE)
		LIST_FOREACH(chat, &chats, entry)
			kill(chat->pid, SIGKILL);

	if (!meant)
		log_warnx("%s ended with status %d", child_role_name(c->role),
		    code);
	if (!meant && state == STARTING) {
		stop(true);
		return;
	}

	if (meant || time(NULL) - c->born >= STEADY_SECONDS)
		c->pause = 0;
	loop_after(c->restart, c->pause);
	if (c->pause < PAUSE_MAX_MS)
		c->pause = c->pause > 0 ? 2 * c->pause : PAUSE_MS;
}

static void
reap(int signal, short what, void *arg)
{
	struct chat *chat, *next;
	int status;
	pid_t pid;

	while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
		FOREACH_CHILD(c)
			if (c->pid == pid)
				ended(c, process_exit_code(status));
		LIST_FOREACH_SAFE(chat, &chats, entry, next)
			if (chat->pid == pid) {
				LIST_REMOVE(chat, entry);
				free(chat);
			}
	}

	/* Orphans come to us, so with no child there is no descendant. */
	if (pid == -1 && state >= STOPPING) {
		log_info("stopped");
		exit(state == GIVING_UP);
	}
}

static void
overdue(int fd, short what, void *arg)
{
	if (state == STARTING) {
		log_warnx("a child did not get ready in time");
		stop(true);
	} else {
		/* Their children become ours, for the next round. */
		process_signal_children(SIGKILL);
		loop_after(deadline, PAUSE_MS);
	}
}

static void
told_to_stop(int signal, short what, void *arg)
{
	stop(false);
}

void
children_run(struct setup *made, void (*report)(bool))
{
	setup = made;
	started = report;
	process_adopt_orphans();
	loop_signal(SIGCHLD, reap, NULL);
	loop_signal(SIGTERM, told_to_stop, NULL);
	loop_signal(SIGINT, told_to_stop, NULL);
	loop_signal(SIGHUP, told_to_stop, NULL);
	deadline = loop_timer(overdue, NULL);
	loop_after(deadline, START_MS);

	FOREACH_CHILD(c) {
		c->role = (enum role)(c - children);
		c->restart = loop_timer(restart, c);
		start(c);
	}
	introduce(NULL);
	FOREACH_CHILD(c)
		equip(c);
	loop_run();
}
