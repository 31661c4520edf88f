/* The front's channel to the engine. */

#include "toyond/front/engine.h"
#include "lib/ipc/chan.h"
#include "lib/log.h"
#include "lib/loop.h"
#include "toyond/front/api.h"
#include "toyond/front/bearer.h"
#include "toyond/front/config.h"
#include "toyond/front/listener.h"
#include "toyond/front/socket.h"
#include "toyond/front/stream.h"

/* Longer than the parent ever waits before it restarts the engine. */
#define ENGINE_WAIT_MS 15000

static struct chan *engine;
static struct event *engine_overdue;

/* No request is taken before the first. */
static bool
handle_token_hash(void *arg, struct msg *m)
{
	size_t len;
	const char *hash = msg_get_bytes(m, &len);

	if (!msg_end(m) || !bearer_set_hash(hash, len))
		return false;
	listener_start();
	return true;
}

/* HTTP has nowhere to show it. */
static bool
handle_progress(void *arg, struct msg *m)
{
	msg_get_str(m);
	return msg_end(m);
}

static const struct msg_rule from_engine[] = {
	{ MSG_TOKEN_HASH, MSG_NO_FD, handle_token_hash },
	{ MSG_PORT_80, MSG_NO_FD, listener_handle_port_80 },
	{ MSG_REPLY, MSG_MAY_HAVE_FD, api_handle_reply },
	{ MSG_PROGRESS, MSG_NO_FD, handle_progress },
	{ MSG_STREAM_BEGUN, MSG_NEEDS_FD, stream_handle_begun },
	{ MSG_STREAM_GREW, MSG_NO_FD, stream_handle_grew },
	{ MSG_REMOTE, MSG_NO_FD, config_handle_remote },
	{ MSG_NONE },
};

/* If only the channel broke, it takes our restart to get another. */
static void
give_up(int fd, short what, void *arg)
{
	fatalx("there is no channel to the engine");
}

static void
engine_closed(void *arg)
{
	chan_free(&engine);
	socket_close_all(FRAMES_RESTARTING, "the engine is restarting");
	config_forget_remote();
	api_fail_all();

	if (engine_overdue == NULL)
		engine_overdue = loop_timer(give_up, NULL);
	loop_after(engine_overdue, ENGINE_WAIT_MS);
}

void
engine_meet(int sock)
{
	engine_closed(NULL);
	loop_free(&engine_overdue);
	engine = chan_new(sock, "the engine", from_engine, engine_closed, NULL);
}

void
engine_tell(struct msg *m)
{
	chan_send(engine, m);
}

void
engine_abandon(uint32_t id)
{
	chan_send_empty(engine, MSG_ABANDON, id);
}

bool
engine_is_free(void)
{
	return engine != NULL && chan_queued(engine) <= MSG_MAX;
}

uint32_t
engine_next_id(void)
{
	static uint32_t last;

	return last = last % UINT32_MAX + 1;
}

struct msg
engine_request(const char *token, const char *method, const char *path,
    const struct strv *query)
{
	struct msg m = msg_new(MSG_REQUEST, 0);

	msg_put_u32(&m, PROTO_VERSION);
	msg_put_str(&m, token);
	msg_put_str(&m, method);
	msg_put_str(&m, path);
	msg_put_strv(&m, query);
	return m;
}

uint32_t
engine_ask_stream(const char *token, const char *path, const char *arguments)
{
	struct msg m;
	uint32_t id;

	if (!engine_is_free())
		return 0;
	m = engine_request(token, STREAM_METHOD, path, &(struct strv){ 0 });
	m.id = id = engine_next_id();
	msg_put_str(&m, arguments);
	chan_send(engine, &m);
	return id;
}
