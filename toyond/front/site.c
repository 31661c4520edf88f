/* Toyon's own site: libmicrohttpd on our loop, and which path is whose. */

#include <sys/socket.h>
#include <sys/un.h>

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "lib/fd.h"
#include "lib/json.h"
#include "lib/log.h"
#include "lib/loop.h"
#include "lib/path.h"
#include "toyond/front/api.h"
#include "toyond/front/assets.h"
#include "toyond/front/head.h"
#include "toyond/front/mcp.h"
#include "toyond/front/site.h"

#define API_ROOT "/api/v1"

static const char *const usual[][2] = {
	{ "Cache-Control", "no-store" },
	{ "Content-Security-Policy",
	    "default-src 'none'; base-uri 'none'; form-action 'none'; "
	    "frame-ancestors 'none'" },
	{ "Cross-Origin-Resource-Policy", "same-origin" },
	{ "Referrer-Policy", "no-referrer" },
	{ "X-Content-Type-Options", "nosniff" },
};

static struct MHD_Daemon *server;
static struct event *again;

const char *
site_reason(unsigned status)
{
	return MHD_get_reason_phrase_for(status);
}

struct MHD_Response *
site_error(const char *why)
{
	json_t *body = json_pack("{s:o}", "error", json_text(why));
	char *text = json_dumps(body, JSON_COMPACT);
	struct MHD_Response *response = NULL;

	if (text != NULL)
		response = MHD_create_response_from_buffer(strlen(text), text,
		    MHD_RESPMEM_MUST_COPY);
	if (response == NULL)
		fatalx("out of memory");

	MHD_add_response_header(response, "Content-Type", REPLY_JSON);
	free(text);
	json_decref(body);
	return response;
}

enum MHD_Result
site_respond(struct MHD_Connection *c, unsigned status,
    struct MHD_Response *response)
{
	enum MHD_Result result;

	for (size_t i = 0; i < nitems(usual); i++)
		if (MHD_get_response_header(response, usual[i][0]) == NULL)
			MHD_add_response_header(response, usual[i][0],
			    usual[i][1]);
	result = MHD_queue_response(c, status, response);
	MHD_destroy_response(response);
	return result;
}

/* Called for the head, for each piece of the body, and at the end. */
static enum MHD_Result
handle(void *arg, struct MHD_Connection *c, const char *path,
    const char *method, const char *version, const char *piece, size_t *len,
    void **state)
{
	if (path_within(path, API_ROOT))
		return api_serve(&api_service, c, method,
		    path + strlen(API_ROOT), piece, len, state);
	if (strcmp(path, "/mcp") == 0)
		return api_serve(&mcp_service, c, method, path, piece, len,
		    state);

	/* An answer before the end would close the connection. */
	if (*state == NULL) {
		*state = server;
		return MHD_YES;
	}

	if (*len == 0)
		return assets_serve(c, method, path);
	*len = 0;
	return MHD_YES;
}

static void
completed(void *arg, struct MHD_Connection *c, void **state,
    enum MHD_RequestTerminationCode how)
{
	if (*state != NULL && *state != server)
		api_forget(*state);
	*state = NULL;
}

/* No connection has a time limit here, so a time-out means work left over. */
static void
run(int fd, short what, void *arg)
{
	MHD_UNSIGNED_LONG_LONG milliseconds;

	MHD_run(server);
	if (MHD_get_timeout(server, &milliseconds) == MHD_YES)
		loop_after(again, (unsigned)milliseconds);
}

void
site_resume(struct MHD_Connection *c)
{
	MHD_resume_connection(c);
	loop_after(again, 0);
}

const char *
site_worktree(struct MHD_Connection *c)
{
	const struct sockaddr_un *client =
	    (const struct sockaddr_un *)MHD_get_connection_info(c,
		MHD_CONNECTION_INFO_CLIENT_ADDRESS)
		->client_addr;

	return client->sun_path[0] != '\0' ? client->sun_path : NULL;
}

int
site_connect(const char *worktree)
{
	struct sockaddr_un client = { .sun_family = AF_UNIX };
	int pair[2];

	if (fd_socketpair(pair) == -1)
		return -1;

	/* The library keeps this as the client's address.  Any id fits. */
	if (worktree != NULL)
		strlcpy(client.sun_path, worktree, sizeof(client.sun_path));

	/* The library takes its end even when it fails. */
	if (MHD_add_connection(server, pair[1], (struct sockaddr *)&client,
		sizeof(client)) != MHD_YES ||
	    fd_nonblock(pair[0]) == -1)
		fd_close(&pair[0]);
	loop_after(again, 0);
	return pair[0];
}

void
site_init(void)
{
	const union MHD_DaemonInfo *info;

	/* The relay bounds the connections, their heads and their time. */
	server = MHD_start_daemon(MHD_USE_EPOLL | MHD_USE_NO_LISTEN_SOCKET |
		MHD_ALLOW_SUSPEND_RESUME,
	    0, NULL, NULL, handle, NULL, MHD_OPTION_NOTIFY_COMPLETED, completed,
	    NULL, MHD_OPTION_CONNECTION_LIMIT, (unsigned)INT_MAX,
	    MHD_OPTION_CONNECTION_MEMORY_LIMIT, 3 * HEAD_MAX, MHD_OPTION_END);
	if (server == NULL ||
	    (info = MHD_get_daemon_info(server, MHD_DAEMON_INFO_EPOLL_FD)) ==
		NULL)
		fatalx("cannot start libmicrohttpd");

	again = loop_timer(run, NULL);
	loop_watch(info->epoll_fd, EV_READ, run, NULL);
}
