/* Requests to the daemon. */

#include <sys/param.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/log.h"
#include "lib/path.h"
#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyonctl/api.h"
#include "toyonctl/daemon.h"
#include "toyonctl/print.h"

#define CHUNK (128 * KB)
#define LOST "the daemon stopped before it answered; see toyonctl logs"

struct reply {
	struct msg msg;
	const char *type;
	const char *body;
	size_t len;
	uint64_t offset, length; /* of the body, if it is in msg.fd instead */
};

static int sock = -1;

struct request
api_worktree(const struct args *args, const char *method, const char *action)
{
	return (struct request){ method, "worktrees", args_operand(args, 0),
		action };
}

static void
set(struct request *request, const char *key, json_t *value)
{
	if (request->body == NULL)
		request->body = json_object();
	json_object_set_new(request->body, key, value);
}

void
api_set(struct request *request, const char *key, const char *value)
{
	if (value != NULL)
		set(request, key, json_text(value));
}

void
api_set_number(struct request *request, const char *key, long value)
{
	set(request, key, json_integer(value));
}

void
api_set_flag(struct request *request, const char *key, bool flag)
{
	if (flag)
		set(request, key, json_true());
}

/* Links stay as they are: the daemon follows none that a sandbox could make. */
static char *
absolute(const char *path)
{
	char *whole = *path == '/' ? xstrdup("/") : getcwd(NULL, 0), *next;
	struct strv parts = { 0 };
	bool leading = true;

	if (whole == NULL)
		fatalx("the current folder is gone; change to another");

	strv_split(&parts, path, "/");
	STRV_FOREACH(part, &parts) {
		if (strcmp(part, ".") == 0)
			continue;
		leading = leading && strcmp(part, "..") == 0;
		next = leading ?
		    path_parent(whole) :
		    xasprintf("%s/%s", whole[1] != '\0' ? whole : "", part);
		free(whole);
		whole = next;
	}
	strv_free(&parts);
	return whole;
}

void
api_set_path(struct request *request, const char *key, const char *path)
{
	char *whole = absolute(path != NULL ? path : ".");

	api_set(request, key, whole);
	free(whole);
}

char *
api_connect(void)
{
	char *why = NULL;

	if (sock == -1)
		sock = daemon_connect(&why);
	return why;
}

static void
put_token(struct msg *m)
{
	char *path = home_path("token");
	struct buf token = { 0 };

	if (file_read(path, &token, KB) == -1)
		fatal("toyonctl restart makes a new token; cannot read %s",
		    path);
	buf_trim(&token);
	msg_put_str(m, buf_str(&token));
	buf_free(&token);
	free(path);
}

static void
put_path(struct msg *m, const struct request *request)
{
	struct buf path = { 0 };

	buf_addf(&path, "/%s", request->collection);
	if (request->id != NULL)
		buf_addf(&path, "/%s", request->id);
	if (request->action != NULL)
		buf_addf(&path, "/%s", request->action);
	msg_put_str(m, buf_str(&path));
	buf_free(&path);
}

static void
send_request(const struct request *request)
{
	static uint32_t last_id;
	struct msg m = msg_new(MSG_REQUEST, ++last_id);
	char *body = json_dumps(request->body, JSON_COMPACT), *why;

	/* Anything else, in a path, could name another operation. */
	if (request->id != NULL && !text_is_id(request->id))
		fatalx("\"%s\" is not an id; toyonctl %s lists them",
		    request->id,
		    strcmp(request->collection, "worktrees") == 0 ?
			"ls" :
			request->collection);
	if ((why = api_connect()) != NULL)
		fatalx("%s", why);

	msg_put_u32(&m, PROTO_VERSION);
	put_token(&m);
	msg_put_str(&m, request->method);
	put_path(&m, request);
	msg_put_list(&m, NULL);
	msg_put_str(&m, body);
	json_decref(request->body);
	free(body);

	if (m.body.len > MSG_MAX)
		fatalx("that is too long to send; put it in a file in the "
		       "worktree instead");

	/* A daemon that takes no request may still have said why. */
	msg_send(sock, &m);
}

/* A check's output may have tabs, but one line must not pass for two. */
static void
show_progress(const char *line)
{
	char *visible = text_visible(line, strlen(line),
	    strchr(line, '\n') == NULL);

	fprintf(stderr, "%s\n", visible);
	free(visible);
}

static char *
refusal(uint32_t status, const struct reply *reply)
{
	json_t *body = json_loadb(reply->body, reply->len, 0, NULL);
	const char *said = json_get_string(body, "error");
	char *why = said != NULL ?
	    xstrdup(said) :
	    xasprintf("the daemon answered %u; see toyonctl logs", status);

	json_decref(body);
	return why;
}

/* Sets *why to NULL, or to the refusal, which the caller frees. */
static struct reply
try_call(struct request request, char **why)
{
	struct reply reply;
	struct msg *m = &reply.msg;
	uint32_t status;

	print_flush();
	send_request(&request);
	for (;;) {
		if (!msg_receive(sock, m))
			fatalx(LOST);
		if (m->type != MSG_PROGRESS)
			break;
		show_progress(msg_get_str(m));
		msg_free(m);
	}

	status = msg_get_u32(m);
	reply.type = msg_get_str(m);
	reply.body = msg_get_bytes(m, &reply.len);
	reply.offset = msg_get_u64(m);
	reply.length = msg_get_u64(m);
	if (m->type != MSG_REPLY || !msg_end(m))
		fatalx("the daemon is another version; run toyonctl restart");
	*why = status < 200 || status > 299 ? refusal(status, &reply) : NULL;
	return reply;
}

static struct reply
call(struct request request)
{
	char *why;
	struct reply reply = try_call(request, &why);

	if (why != NULL)
		fatalx("%s", why);
	return reply;
}

/* Adds the next of the body.  Returns false once there is no more. */
static bool
read_more(struct reply *reply, struct buf *out)
{
	size_t want = (size_t)MIN(reply->length, CHUNK);
	ssize_t n;

	if (reply->len > 0) {
		buf_add(out, reply->body, reply->len);
		reply->len = 0;
		return true;
	}
	if (reply->msg.fd == -1 || want == 0)
		return false;

	n = pread(reply->msg.fd, buf_reserve(out, want), want,
	    (off_t)reply->offset);
	if (n <= 0)
		fatalx("the answer was cut short; try again");
	buf_commit(out, (size_t)n);
	reply->offset += (size_t)n;
	reply->length -= (size_t)n;
	return true;
}

static struct buf
whole_answer(struct request request)
{
	struct reply reply = call(request);
	struct buf text = { 0 };

	while (read_more(&reply, &text))
		continue;
	msg_free(&reply.msg);
	return text;
}

json_t *
api_json(struct request request)
{
	struct buf text = whole_answer(request);
	json_t *value = json_loadb(buf_str(&text), text.len, JSON_ALLOW_NUL,
	    NULL);

	if (value == NULL)
		fatalx("the daemon's answer is not JSON; run toyonctl restart");
	buf_free(&text);
	return value;
}

void
api_report(const struct args *args, struct request request,
    void (*show)(json_t *))
{
	struct buf text;
	json_t *value;

	if (args->json && print_to_terminal())
		print_json(api_json(request));
	else if (args->json) {
		text = whole_answer(request);
		buf_trim(&text);
		puts(buf_str(&text));
		buf_free(&text);
	} else {
		value = api_json(request);
		if (show != NULL)
			show(value);
		json_decref(value);
	}
}

uint64_t
api_lines(struct request request, void (*take)(void *, const char *, size_t),
    void *arg)
{
	struct reply reply = call(request);
	struct buf text = { 0 };
	uint64_t total = 0;

	for (size_t seen = 0; read_more(&reply, &text); seen = text.len) {
		const char *newline;
		size_t start = 0;

		total += text.len - seen;
		while ((newline = memchr(text.data + seen, '\n',
			    text.len - seen)) != NULL) {
			seen = (size_t)(newline - text.data) + 1;
			take(arg, text.data + start, seen - start);
			start = seen;
		}
		buf_drop(&text, start);
	}
	if (text.len > 0)
		take(arg, text.data, text.len);

	buf_free(&text);
	msg_free(&reply.msg);
	return total;
}

json_t *
api_upload(struct request request, const struct buf *bytes)
{
	struct reply reply = call(request);
	json_t *answer = json_loadb(reply.body, reply.len, 0, NULL);

	if (file_write_fd(reply.msg.fd, buf_str(bytes), bytes->len) == -1)
		fatal("cannot store the attachment");
	msg_free(&reply.msg);
	return answer;
}

int
api_try_door(struct request request, char **why)
{
	struct reply reply = try_call(request, why);
	int door = msg_take_fd(&reply.msg);

	if (*why == NULL && (door == -1 || strcmp(reply.type, REPLY_DOOR) != 0))
		fatalx("the daemon gave no way in; run toyonctl restart");
	msg_free(&reply.msg);
	return door;
}

int
api_door(struct request request)
{
	char *why;
	int door = api_try_door(request, &why);

	if (why != NULL)
		fatalx("%s", why);
	return door;
}

int
api_socket(void)
{
	return sock;
}
