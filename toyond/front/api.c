/* The API over HTTP: checks the token, and asks the engine. */

#include <sys/queue.h>

#include <stdlib.h>
#include <string.h>

#include "lib/file.h"
#include "lib/ipc/chan.h"
#include "lib/json.h"
#include "lib/loop.h"
#include "lib/xmalloc.h"
#include "toyond/front/api.h"
#include "toyond/front/bearer.h"
#include "toyond/front/engine.h"
#include "toyond/front/headed.h"
#include "toyond/front/site.h"
#include "toyond/front/stream.h"

struct call {
	LIST_ENTRY(call) entry; /* while the engine has it */
	const struct service *service;
	struct MHD_Connection *connection;
	struct buf body;
	bool too_large;

	uint32_t id; /* 0 until it is sent */
	struct event *hangup;
	unsigned status;
	struct MHD_Response *response; /* NULL if the client left */
};

static LIST_HEAD(, call) waiting;

/* The request's token if it is the machine's, or else NULL. */
static const char *
token_of(struct MHD_Connection *c)
{
	const char *text = bearer_of(c);

	return text != NULL && bearer_is_token(text) ? text : NULL;
}

static void
settle(struct call *call, unsigned status, struct MHD_Response *response)
{
	LIST_REMOVE(call, entry);
	loop_free(&call->hangup);
	call->status = status;
	call->response = response;
	site_resume(call->connection);
}

/*
 * The library does not watch a suspended connection.  The relay sends nothing
 * while it waits for an answer, so all there can be to read is the end.
 */
static void
hung_up(int sock, short what, void *arg)
{
	struct call *call = arg;

	engine_abandon(call->id);
	settle(call, 0, NULL);
}

/* Some requests wait for news, which their token must no longer get. */
void
api_dismiss_users(void)
{
	struct call *call, *next;

	LIST_FOREACH_SAFE(call, &waiting, entry, next)
		if (call->service == &api_service) {
			engine_abandon(call->id);
			settle(call, 401, site_error("the token was replaced"));
		}
}

void
api_fail_all(void)
{
	while (!LIST_EMPTY(&waiting))
		settle(LIST_FIRST(&waiting), 503,
		    site_error("the engine stopped before it answered; "
			       "see toyonctl logs"));
}

static struct call *
find_call(uint32_t id)
{
	struct call *call;

	LIST_FOREACH(call, &waiting, entry)
		if (call->id == id)
			break;
	return call;
}

/* The body, and then that part of the file, if there is one. */
static struct MHD_Response *
response_of(const char *body, size_t len, int fd, uint64_t offset,
    uint64_t length)
{
	if (fd == -1)
		return MHD_create_response_from_buffer(len, (char *)body,
		    MHD_RESPMEM_MUST_COPY);
	if (len == 0)
		return MHD_create_response_from_fd_at_offset64(length, fd,
		    offset);
	return headed_response(body, len, fd, offset, length);
}

static void
fill_upload(struct call *call, int fd, const char *body, size_t len)
{
	struct MHD_Response *response;

	if (file_write_fd(fd, buf_str(&call->body), call->body.len) == -1) {
		settle(call, 500,
		    site_error("cannot store the attachment; the disk may be "
			       "full"));
		return;
	}
	response = response_of(body, len, -1, 0, 0);
	if (response != NULL)
		MHD_add_response_header(response, "Content-Type", REPLY_JSON);
	settle(call, 200, response);
}

static void
add_allow(struct MHD_Response *response, const char *body, size_t len)
{
	json_t *refusal = json_loadb(body, len, 0, NULL);
	const char *methods = json_get_string(refusal, "allow");

	if (methods != NULL)
		MHD_add_response_header(response, "Allow", methods);
	json_decref(refusal);
}

bool
api_handle_reply(void *arg, struct msg *m)
{
	size_t len;
	uint32_t status = msg_get_below(m, 600);
	const char *type = msg_get_str(m), *body = msg_get_bytes(m, &len);
	uint64_t offset = msg_get_u64(m), length = msg_get_u64(m);
	struct call *call = find_call(m->id);
	struct MHD_Response *response;

	if (!msg_end(m) || status < 200)
		return false;
	if (call == NULL) {
		stream_settle(m->id, status, body);
		return true;
	}
	if (strcmp(type, REPLY_UPLOAD) == 0) {
		fill_upload(call, m->fd, body, len);
		return true;
	}
	if (strcmp(type, REPLY_DOOR) == 0) {
		settle(call, 400,
		    site_error("HTTP cannot carry a command's streams; "
			       "use toyonctl exec"));
		return true;
	}

	response = response_of(body, len, m->fd, offset, length);
	if (response == NULL)
		return false;

	/* The response closes the file. */
	msg_take_fd(m);
	MHD_add_response_header(response, "Content-Type", type);
	if (status == 405 && call->service->allow == NULL)
		add_allow(response, body, len);
	settle(call, status, response);
	return true;
}

static enum MHD_Result
add_parameter(void *query, enum MHD_ValueKind kind, const char *name,
    const char *value)
{
	strv_add(query, name);
	strv_add(query, value != NULL ? value : "");
	return MHD_YES;
}

static struct msg
request(struct MHD_Connection *c, const char *method, const char *path)
{
	struct strv query = { 0 };
	struct msg m;

	MHD_get_connection_values(c, MHD_GET_ARGUMENT_KIND, add_parameter,
	    &query);

	/* The library leaves out the body. */
	m = engine_request(token_of(c),
	    strcmp(method, "HEAD") == 0 ? "GET" : method, path, &query);
	strv_free(&query);
	return m;
}

/* A stranger gets to make us keep nothing. */
static unsigned
admit_user(struct MHD_Connection *c, const char **why)
{
	const char *tag = MHD_lookup_connection_value(c, MHD_HEADER_KIND,
	    "If-Match");

	*why = "send \"Authorization: Bearer TOKEN\", with the token from "
	       "~/.toyon/token";
	if (token_of(c) == NULL)
		return 401;
	*why = "If-Match does not hold, as the API gives no ETag";
	return tag == NULL || strcmp(tag, "*") == 0 ? 0 : 412;
}

const struct service api_service = {
	.body_max = 8 * MB,
	.too_large = "the request's body is over 8 MB",
	.admit = admit_user,
	.request = request,
};

/* Its body is kept, for the file that the engine answers with. */
static const struct service upload_service = {
	.body_max = ATTACHMENT_MAX,
	.too_large = "an attachment holds at most 32 MB",
	.admit = admit_user,
	.request = request,
};

static unsigned
admit_anyone(struct MHD_Connection *c, const char **why)
{
	return 0;
}

static const struct service session_service = {
	.body_max = 256,
	.too_large = "send only {\"ticket\": TICKET}",
	.admit = admit_anyone,
	.request = request,
};

static void
ask_engine(struct call *call, const char *method, const char *path)
{
	struct MHD_Connection *c = call->connection;
	struct msg m = call->service->request(c, method, path);

	m.id = call->id = engine_next_id();
	if (call->service == &upload_service)
		msg_put_str(&m, "");
	else {
		msg_put_bytes(&m, buf_str(&call->body), call->body.len);
		buf_free(&call->body);
	}
	engine_tell(&m);

	LIST_INSERT_HEAD(&waiting, call, entry);
	MHD_suspend_connection(c);
	call->hangup = loop_watch(MHD_get_connection_info(c,
				      MHD_CONNECTION_INFO_CONNECTION_FD)
				      ->connect_fd,
	    EV_READ, hung_up, call);
}

static enum MHD_Result
respond(const struct service *service, struct MHD_Connection *c,
    unsigned status, struct MHD_Response *response)
{
	if (status == 401)
		MHD_add_response_header(response, "WWW-Authenticate", "Bearer");
	if (status == 405 && service->allow != NULL)
		MHD_add_response_header(response, "Allow", service->allow);
	return site_respond(c, status, response);
}

/* With only the head read. */
static enum MHD_Result
admit(const struct service *service, struct MHD_Connection *c, void **state)
{
	const char *length = MHD_lookup_connection_value(c, MHD_HEADER_KIND,
	    "Content-Length");
	struct call *call;
	unsigned refusal;
	const char *why;

	if ((refusal = service->admit(c, &why)) != 0)
		return respond(service, c, refusal, site_error(why));

	*state = call = xcalloc(1, sizeof(*call));
	call->service = service;
	call->connection = c;
	if (length != NULL && strtoull(length, NULL, 10) > service->body_max)
		return site_respond(c, 413, site_error(service->too_large));
	return MHD_YES;
}

static void
gather(struct call *call, const char *piece, size_t *len)
{
	if (*len > call->service->body_max - call->body.len)
		call->too_large = true;
	else
		buf_add(&call->body, piece, *len);
	*len = 0;
}

static enum MHD_Result
answer(struct call *call)
{
	struct MHD_Response *response = call->response;

	call->response = NULL;
	if (response == NULL)
		return MHD_NO;
	return respond(call->service, call->connection, call->status, response);
}

enum MHD_Result
api_serve(const struct service *service, struct MHD_Connection *c,
    const char *method, const char *path, const char *piece, size_t *len,
    void **state)
{
	struct call *call = *state;

	if (service == &api_service && strcmp(path, "/attachments") == 0)
		service = &upload_service;
	if (service == &api_service && strcmp(method, "POST") == 0 &&
	    strcmp(path, "/session") == 0)
		service = &session_service;
	if (call == NULL)
		return admit(service, c, state);
	if (*len > 0) {
		gather(call, piece, len);
		return MHD_YES;
	}
	if (call->id != 0)
		return answer(call);

	if (call->too_large)
		return site_respond(c, 413, site_error(service->too_large));
	if (!engine_is_free())
		return site_respond(c, 503,
		    site_error("the engine is busy or restarting; try again"));
	ask_engine(call, method, path);
	return MHD_YES;
}

void
api_forget(void *state)
{
	struct call *call = state;

	if (call->service->leave != NULL)
		call->service->leave(call->connection);
	if (call->response != NULL)
		MHD_destroy_response(call->response);
	buf_free(&call->body);
	free(call);
}
