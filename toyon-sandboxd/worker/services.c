/* What the engine asks of the work sandbox: connections, and terminals. */

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/ipc/chan.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/worker/ports.h"
#include "toyon-sandboxd/worker/servers.h"
#include "toyon-sandboxd/worker/services.h"
#include "toyon-sandboxd/worker/terminals.h"

#define READERS_MAX 64
#define SIZE_LIMIT 65536

/* A MSG_TERMINAL_READ that waits for output. */
struct reader {
	uint32_t id;
	uint32_t number;
	uint64_t offset;
};

struct door {
	LIST_ENTRY(door) entry;
	struct chan *chan;
	struct reader readers[READERS_MAX];
	size_t reader_count;
	uint32_t shells; /* as it was last told */
};

static LIST_HEAD(, door) doors;
static const struct plan *plan;
static void (*door_gone)(void);

/* Takes the results and the descriptor. */
static bool
reply(struct door *d, uint32_t id, struct strv *results, int fd)
{
	struct msg m = msg_new(MSG_DONE, id);

	msg_put_strv(&m, results);
	m.fd = fd;
	chan_send(d->chan, &m);
	strv_free(results);
	return true;
}

PRINTF_LIKE(3, 4)
static bool
refuse(struct door *d, uint32_t id, const char *format, ...)
{
	char *why;

	XFORMAT(&why, format);
	chan_send_str(d->chan, MSG_FAILED, id, why);
	free(why);
	return true;
}

static bool
handle_connect(void *arg, struct msg *m)
{
	const char *name = msg_get_str(m);
	struct port_search search = { msg_get_below(m, 65536) };
	struct strv results = { 0 };
	unsigned port;
	int sock = -1;

	if (!msg_end(m))
		return false;

	if (*name == '\0')
		port = ports_find(&search, &sock);
	else if (search.port != 0)
		port = servers_connect_port(search.port, &sock);
	else
		port = servers_connect(name, &sock);
	strv_addf(&results, "%u", port);
	return reply(arg, m->id, &results, sock);
}

static bool
handle_listening(void *arg, struct msg *m)
{
	struct strv results = { 0 };

	servers_list(&results);
	return reply(arg, m->id, &results, -1) && msg_end(m);
}

static void
describe(const struct terminal *t, struct strv *results)
{
	strv_addf(results, "%" PRIu32, t->number);
	strv_addf(results, "%u", t->rows);
	strv_addf(results, "%u", t->columns);
	strv_addf(results, "%" PRIu64, t->written);
	strv_addf(results, "%d", t->code);
	strv_addf(results, "%u", t->viewer_count);
}

static bool
reply_terminal(struct door *d, uint32_t id, const struct terminal *t, int fd)
{
	struct strv results = { 0 };

	describe(t, &results);
	return reply(d, id, &results, fd);
}

/* Each door hears how many shells run, whenever that has changed. */
static void
tell_of_shells(void)
{
	const struct terminal *t;
	uint32_t count = 0;
	struct door *d;

	TAILQ_FOREACH(t, &terminals, entry)
		count += t->code == -1;
	LIST_FOREACH(d, &doors, entry)
		if (d->shells != count) {
			struct msg m = msg_new(MSG_SHELLS, 0);

			msg_put_u32(&m, d->shells = count);
			chan_send(d->chan, &m);
		}
}

static struct terminal *
find_terminal(struct door *d, uint32_t id, uint32_t number)
{
	struct terminal *t = terminals_find(number);

	if (t == NULL)
		refuse(d, id, "there is no terminal %" PRIu32, number);
	return t;
}

static bool
handle_list(void *arg, struct msg *m)
{
	struct strv results = { 0 };
	const struct terminal *t;

	TAILQ_FOREACH(t, &terminals, entry)
		describe(t, &results);
	return reply(arg, m->id, &results, -1) && msg_end(m);
}

/* As its script activate would, once setup has made it. */
static void
activate_venv(struct strv *env)
{
	const char *venv = strv_getenv(env, "VIRTUAL_ENV");
	char *text;

	if (venv == NULL)
		return;
	if (access(venv, F_OK) == 0) {
		text = xasprintf("%s/bin:%s", venv, strv_getenv(env, "PATH"));
		strv_setenv(env, "PATH", text);
	} else
		strv_remove(env, text = xasprintf("VIRTUAL_ENV=%s", venv));
	free(text);
}

static bool
handle_open(void *arg, struct msg *m)
{
	struct door_run run = { ARGV(strv_getenv(&plan->env, "SHELL")), NULL,
		plan->folder, RUN_TERMINAL };
	struct strv added = { 0 }, env = { 0 };
	const struct terminal *t;

	msg_get_strv(m, &added);
	run.rows = msg_get_below(m, SIZE_LIMIT);
	run.columns = msg_get_below(m, SIZE_LIMIT);
	strv_mergeenv(&env, &plan->env);
	strv_mergeenv(&env, &added);
	activate_venv(&env);
	run.env = strv_list(&env);

	if (msg_end(m) && (t = terminals_open(&run)) != NULL)
		reply_terminal(arg, m->id, t, -1);
	else if (errno == EMFILE)
		refuse(arg, m->id, "%d terminals are open already; close one",
		    TERMINALS_MAX);
	else
		refuse(arg, m->id, "cannot open a terminal: %s",
		    strerror(errno));
	strv_free(&added);
	strv_free(&env);
	tell_of_shells();
	return msg_end(m);
}

static bool
handle_resize(void *arg, struct msg *m)
{
	struct terminal *t = find_terminal(arg, m->id, msg_get_u32(m));
	unsigned rows = msg_get_below(m, SIZE_LIMIT);
	unsigned columns = msg_get_below(m, SIZE_LIMIT);

	if (!msg_end(m) || t == NULL)
		return msg_end(m);
	terminals_resize(t, rows, columns);
	return reply_terminal(arg, m->id, t, -1);
}

static bool
handle_write(void *arg, struct msg *m)
{
	struct terminal *t = find_terminal(arg, m->id, msg_get_u32(m));
	size_t len;
	const char *keys = msg_get_bytes(m, &len);

	if (!msg_end(m) || t == NULL)
		return msg_end(m);
	if (t->code != -1)
		return refuse(arg, m->id, "the terminal's shell has exited");
	if (!terminals_type(t, keys, len))
		return refuse(arg, m->id,
		    "the terminal has 1 MB of input waiting; send less at "
		    "once");
	return reply_terminal(arg, m->id, t, -1);
}

static bool
handle_close(void *arg, struct msg *m)
{
	struct terminal *t = find_terminal(arg, m->id, msg_get_u32(m));

	if (!msg_end(m) || t == NULL)
		return msg_end(m);
	reply_terminal(arg, m->id, t, -1);
	terminals_close(t);
	return true;
}

static bool
handle_attach(void *arg, struct msg *m)
{
	struct terminal *t = find_terminal(arg, m->id, msg_get_u32(m));
	bool counted = msg_get_bool(m);
	int sock;

	if (!msg_end(m) || t == NULL)
		return msg_end(m);
	if ((sock = terminals_attach(t, counted)) == -1)
		return refuse(arg, m->id, "cannot attach to the terminal: %s",
		    strerror(errno));
	return reply_terminal(arg, m->id, t, sock);
}

static void
answer_reader(struct door *d, struct reader r)
{
	const struct terminal *t = find_terminal(d, r.id, r.number);
	struct strv results = { 0 };
	struct buf body = { 0 };
	const char *output;
	size_t len;
	int file;

	if (t == NULL)
		return;

	output = terminals_output(t, &r.offset, &len);
	buf_addf(&body, "{\"offset\":%" PRIu64 ",\"ended\":%s}\n", r.offset,
	    t->code != -1 ? "true" : "false");
	buf_add(&body, output, len);

	if ((file = file_in_memory(body.data, body.len)) == -1)
		refuse(d, r.id, "cannot copy the output: %s", strerror(errno));
	else {
		strv_addf(&results, "%zu", body.len);
		reply(d, r.id, &results, file);
	}
	buf_free(&body);
}

static bool
must_wait(const struct reader *r)
{
	const struct terminal *t = terminals_find(r->number);

	return t != NULL && t->code == -1 && t->written == r->offset;
}

static void
release_reader(struct door *d, size_t i)
{
	answer_reader(d, d->readers[i]);
	memmove(&d->readers[i], &d->readers[i + 1],
	    (--d->reader_count - i) * sizeof(d->readers[0]));
}

static bool
handle_read(void *arg, struct msg *m)
{
	struct reader r = { m->id, msg_get_u32(m) };
	struct door *d = arg;
	bool wait;

	r.offset = msg_get_u64(m);
	wait = msg_get_bool(m);
	if (!msg_end(m))
		return false;

	if (!wait || !must_wait(&r)) {
		answer_reader(d, r);
		return true;
	}

	/* The oldest has most likely been given up. */
	if (d->reader_count == READERS_MAX)
		release_reader(d, 0);
	d->readers[d->reader_count++] = r;
	return true;
}

static void
terminals_changed(void)
{
	struct door *d;

	LIST_FOREACH(d, &doors, entry)
		for (size_t i = d->reader_count; i-- > 0;)
			if (!must_wait(&d->readers[i]))
				release_reader(d, i);
	tell_of_shells();
}

static const struct msg_rule through_door[] = {
	{ MSG_CONNECT, MSG_NO_FD, handle_connect },
	{ MSG_LISTENING, MSG_NO_FD, handle_listening },
	{ MSG_TERMINAL_LIST, MSG_NO_FD, handle_list },
	{ MSG_TERMINAL_OPEN, MSG_NO_FD, handle_open },
	{ MSG_TERMINAL_RESIZE, MSG_NO_FD, handle_resize },
	{ MSG_TERMINAL_WRITE, MSG_NO_FD, handle_write },
	{ MSG_TERMINAL_CLOSE, MSG_NO_FD, handle_close },
	{ MSG_TERMINAL_ATTACH, MSG_NO_FD, handle_attach },
	{ MSG_TERMINAL_READ, MSG_NO_FD, handle_read },
	{ MSG_NONE },
};

static void
door_closed(void *arg)
{
	struct door *d = arg;

	LIST_REMOVE(d, entry);
	chan_free(&d->chan);
	free(d);
	door_gone();
}

void
services_init(const struct plan *given, void (*gone)(void))
{
	plan = given;
	door_gone = gone;
	terminals_init(terminals_changed);
}

void
services_add_door(int sock)
{
	struct door *d = xcalloc(1, sizeof(*d));

	d->chan = chan_new(sock, "a door", through_door, door_closed, d);
	LIST_INSERT_HEAD(&doors, d, entry);
	tell_of_shells();
}

bool
services_any_door(void)
{
	return !LIST_EMPTY(&doors);
}
