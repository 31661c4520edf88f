/* The engine's end of a worktree's chat process. */

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/ipc/child.h"
#include "lib/log.h"
#include "lib/loop.h"
#include "lib/path.h"
#include "lib/xmalloc.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/chat/attachment.h"
#include "toyond/engine/chat/handoff.h"
#include "toyond/engine/chat/inquiry.h"
#include "toyond/engine/chat/offers.h"
#include "toyond/engine/login/login.h"
#include "toyond/engine/servers/supervisor.h"
#include "toyond/engine/store.h"
#include "toyond/engine/worktree/worktree.h"

/* How long a chat may be idle: alone, and with an agent to keep warm. */
#define IDLE_MS (20 * 1000)
#define IDLE_WITH_AGENT_MS (10 * 60 * 1000)

#define CRASHES_MAX 3

static void
touch(struct worktree *w)
{
	loop_after(w->chat.idle,
	    agent_running(w) ? IDLE_WITH_AGENT_MS : IDLE_MS);
}

static void
hang_up(struct worktree *w)
{
	if (w->chat.chan == NULL)
		return;

	chan_free(&w->chat.chan);
	loop_free(&w->chat.idle);
	chan_send_empty(child_parent(), MSG_CHAT_KILL, w->chat.spawn);
	agent_end(w, "its chat ended");
}

static void
idle(int fd, short what, void *arg)
{
	struct worktree *w = arg;

	/*
	 * The change of state that ends either of these sets the timer again.
	 */
	if (!w->busy && !task_calls(&w->chat.chan))
		hang_up(w);
}

static void
set_state(struct worktree *w, bool busy, const char *error)
{
	if (w->busy == busy && strcmp(w->error, error) == 0)
		return;

	w->busy = busy;
	w->updated = store_now();
	xstrset(&w->error, error);
	worktree_save(w);
}

static bool
handle_state(void *arg, struct msg *m)
{
	struct worktree *w = arg;
	bool busy = msg_get_bool(m);
	const char *failure = msg_get_str(m);

	if (!msg_end(m) || strlen(failure) > 64 * KB)
		return false;

	if (busy)
		w->chat.turn_due = false;
	if (!w->busy && busy)
		signin_withdraw(w);
	if (w->busy && !busy) {
		w->chat.crashes = 0;
		supervisor_renew(w);
		if (w->awake)
			sync_after_turn(w);
		check_after_turn(w, w->review.turn);
		review_after_turn(w);
	}

	/*
	 * A chat that was woken only to write a row leaves a failure standing.
	 */
	if (busy || w->busy)
		set_state(w, busy, busy ? "" : failure);
	touch(w);
	return true;
}

static bool
handle_grew(void *arg, struct msg *m)
{
	chat_stream_grew(arg, msg_get_u64(m));
	task_wake(arg);
	return msg_end(m);
}

static bool
handle_touched(void *arg, struct msg *m)
{
	review_touched(arg);
	return msg_end(m);
}

static bool
handle_session(void *arg, struct msg *m)
{
	struct worktree *w = arg;
	const char *session = msg_get_str(m);

	if (!msg_end(m) || strlen(session) > 4 * KB)
		return false;

	if (strcmp(w->session, session) != 0) {
		xstrset(&w->session, session);
		worktree_save(w);
	}
	return true;
}

static bool
handle_sign_in(void *arg, struct msg *m)
{
	const char *row = msg_get_str(m);

	if (!msg_end(m) || strlen(row) > SIGN_IN_ROW_MAX)
		return false;

	signin_ask(arg, json_loads(row, 0, NULL));
	return true;
}

static bool
handle_wanted(void *arg, struct msg *m)
{
	if (!msg_end(m) || agent_running(arg))
		return false;

	agent_start(arg);
	return true;
}

static bool
handle_checkpoint(void *arg, struct msg *m)
{
	review_checkpoint(arg, m->id);
	return msg_end(m);
}

static bool
handle_unwanted(void *arg, struct msg *m)
{
	agent_end(arg, "the agent was stopped");
	return msg_end(m);
}

static bool
handle_answer(void *arg, struct msg *m)
{
	struct worktree *w = arg;
	bool fine = task_answer(&w->chat.chan, m);

	if (!task_calls(&w->chat.chan))
		w->chat.turn_due = false;
	touch(w);
	task_wake(w);
	return fine;
}

static const struct msg_rule from_chat[] = {
	{ MSG_READY, MSG_NO_FD, chan_ignore },
	{ MSG_DONE, MSG_NO_FD, handle_answer },
	{ MSG_FAILED, MSG_NO_FD, handle_answer },
	{ MSG_CHAT_STATE, MSG_NO_FD, handle_state },
	{ MSG_CHAT_GREW, MSG_NO_FD, handle_grew },
	{ MSG_CHAT_TOUCHED, MSG_NO_FD, handle_touched },
	{ MSG_CHAT_SESSION, MSG_NO_FD, handle_session },
	{ MSG_TOOL_WORKTREES, MSG_NO_FD, mcp_handle_worktrees },
	{ MSG_TOOL_HANDOFF, MSG_NO_FD, handoff_handle },
	{ MSG_CHAT_OFFER, MSG_NO_FD, offers_take },
	{ MSG_CHAT_FILE_WANTED, MSG_NO_FD, attachment_lend },
	{ MSG_CARD_RAISE, MSG_NO_FD, inquiry_raise },
	{ MSG_CARD_WITHDRAW, MSG_NO_FD, inquiry_withdraw },
	{ MSG_CHECKPOINT_WANTED, MSG_NO_FD, handle_checkpoint },
	{ MSG_CHAT_SIGN_IN, MSG_NO_FD, handle_sign_in },
	{ MSG_AGENT_WANTED, MSG_NO_FD, handle_wanted },
	{ MSG_AGENT_UNWANTED, MSG_NO_FD, handle_unwanted },
	{ MSG_NONE },
};

/* A new process finds the cut-off turn in the transcript, and says so there. */
static void
crashed(void *arg)
{
	struct worktree *w = arg;

	log_warnx("%s: its chat process ended", w->id);
	hang_up(w);
	task_wake(w);
	task_peer_lost(&w->chat.chan,
	    "the chat process ended; see toyonctl logs, and try again");

	if ((w->busy || w->chat.turn_due) &&
	    (++w->chat.crashes > CRASHES_MAX || chat_wake(w) == -1))
		set_state(w, false,
		    "the chat process cannot run; see toyonctl logs");
}

static int
open_transcript(const struct worktree *w)
{
	char *path = worktree_transcript(w), *folder = path_parent(path);
	int fd = open(path, O_RDWR | O_APPEND | O_CLOEXEC);

	if (fd == -1 && errno == ENOENT && file_mkdirs(folder) == 0 &&
	    (fd = open(path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0600)) !=
		-1 &&
	    file_sync_folder(folder) == -1)
		fd_close(&fd);
	free(folder);
	free(path);
	return fd;
}

int
chat_create(const struct worktree *w)
{
	int fd = open_transcript(w);

	if (fd == -1)
		return -1;
	fd_close(&fd);
	return 0;
}

static int
spawn(struct worktree *w)
{
	static uint32_t serial;
	struct msg opening = msg_new(MSG_CHAT_OPEN, 0);
	struct msg spawning = msg_new(MSG_CHAT_SPAWN, w->chat.spawn = ++serial);
	char *files;
	int pair[2];

	if ((opening.fd = open_transcript(w)) == -1 ||
	    fd_socketpair(pair) == -1) {
		fd_close(&opening.fd);
		return -1;
	}

	spawning.fd = pair[1];
	chan_send(child_parent(), &spawning);
	w->chat.chan = chan_new(pair[0], "a chat", from_chat, crashed, w);
	w->chat.idle = loop_timer(idle, w);

	msg_put_str(&opening, w->agent);
	msg_put_str(&opening, files = worktree_files(w));
	msg_put_u32(&opening, w->mode);
	msg_put_str(&opening, w->model);
	msg_put_str(&opening, w->effort);
	msg_put_str(&opening, w->session);
	inquiry_put_tickets(&opening, w);
	chan_send(w->chat.chan, &opening);
	free(files);
	return 0;
}

int
chat_wake(struct worktree *w)
{
	if (w->chat.chan == NULL && spawn(w) == -1) {
		log_warn("%s: cannot start its chat", w->id);
		return -1;
	}
	touch(w);
	return 0;
}

/*
 * The chat may store what starts a turn, and be killed before it has said so.
 */
static void
expect_turn(struct worktree *w)
{
	w->chat.turn_due = true;
	if (!w->busy)
		worktree_save(w);
}

enum step
chat_call(struct task *t, struct msg *m)
{
	if (m->type == MSG_CHAT_SEND || m->type == MSG_CARD_ANSWER)
		expect_turn(t->worktree);
	if (chat_wake(t->worktree) == 0)
		return task_call(t, &t->worktree->chat.chan, m);

	task_fail(t, 503, "cannot open the chat: %s", strerror(errno));
	msg_free(m);
	return STEP_END;
}

void
chat_event(struct worktree *w, const char *type, json_t *fields)
{
	struct msg m = msg_new(MSG_CHAT_ROW, 0);
	char *text = json_dumps(fields, JSON_COMPACT);

	msg_put_str(&m, type);
	msg_put_str(&m, text);
	chat_wake(w);
	chan_send(w->chat.chan, &m);
	free(text);
	json_decref(fields);
}

void
chat_note(struct worktree *w, const char *format, ...)
{
	char *text;

	XFORMAT(&text, format);
	chat_event(w, "note", json_pack("{so}", "text", json_text(text)));
	free(text);
}

void
chat_context(struct worktree *w, const char *text)
{
	chat_event(w, "context", json_pack("{so}", "text", json_text(text)));
}

enum step
chat_send(struct task *t, const char *text, json_t *fields)
{
	json_t *row = json_pack("{so}", "text", json_text(text));
	struct msg m = msg_new(MSG_CHAT_SEND, 0);
	char *encoded;

	json_object_update_new(row, fields);
	msg_put_str(&m, encoded = json_dumps(row, JSON_COMPACT));
	free(encoded);
	json_decref(row);
	t->worktree->updated = store_now();
	t->worktree->sync.notes = 0;
	refusals_renew(t->worktree);
	where_tell_agent(t->worktree);
	return chat_call(t, &m);
}

enum step
chat_flush(struct task *t)
{
	struct msg m = msg_new(MSG_CHAT_FLUSH, 0);

	return t->worktree->chat.chan != NULL ? chat_call(t, &m) : STEP_NEXT;
}

void
chat_forget(struct worktree *w)
{
	hang_up(w);
}
