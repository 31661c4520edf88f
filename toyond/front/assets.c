/* The web UI's files, which are part of this program. */

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "lib/log.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/front/assets.h"
#include "toyond/front/config.h"
#include "toyond/front/head.h"
#include "toyond/front/site.h"
#include "toyond/front/unpack.h"

struct asset {
	const char *path;
	const char *etag;
	const char *gzipped;
	size_t len;
};

#define ASSET(path, sum, bytes)                                 \
	{                                                       \
		path, "W/\"" sum "\"", bytes, sizeof(bytes) - 1 \
	}

static const struct asset assets[] = {
#include "ui.inc"
};

static const char *const types[][2] = {
	{ ".css", "text/css; charset=utf-8" },
	{ ".html", "text/html; charset=utf-8" },
	{ ".js", "text/javascript; charset=utf-8" },
	{ ".json", "application/json" },
	{ ".svg", "image/svg+xml" },
};

/* Nothing inline runs, and nothing but a preview comes from elsewhere. */
static const char policy[] =
    "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' blob:; connect-src 'self'; manifest-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "frame-src http://*.toyon.localhost:*";

static const struct asset *
find(const char *path)
{
	if (strcmp(path, "/") == 0)
		path = "/index.html";
	for (size_t i = 0; i < nitems(assets); i++)
		if (strcmp(assets[i].path, path) == 0)
			return &assets[i];
	return NULL;
}

static enum MHD_Result
add_field(void *h, enum MHD_ValueKind kind, const char *name, const char *value)
{
	head_add(h, name, value != NULL ? value : "");
	return MHD_YES;
}

/* Its own entry counts before "*", and a weight of 0 is a refusal. */
static bool
takes_gzip(const struct head *h)
{
	struct strv codings = { 0 };
	bool named = false, taken = false;

	head_list(h, "Accept-Encoding", &codings);
	STRV_FOREACH(coding, &codings) {
		const char *weight = strchr(coding, '=');
		bool own = strcspn(coding, "; \t") == strlen("gzip") &&
		    strncasecmp(coding, "gzip", strlen("gzip")) == 0;

		if (own || (*coding == '*' && !named))
			taken = weight == NULL || strtod(weight + 1, NULL) > 0;
		named = named || own;
	}
	strv_free(&codings);
	return taken;
}

/* Our tags are weak, so If-Match can name none of them. */
static unsigned
status_for(const struct head *h, const struct asset *a)
{
	if (head_get(h, "If-Match") != NULL && !head_is(h, "If-Match", "*"))
		return 412;
	if (head_is(h, "If-None-Match", "*") ||
	    head_lists(h, "If-None-Match", a->etag) ||
	    head_lists(h, "If-None-Match", a->etag + strlen("W/")))
		return 304;
	return 200;
}

static struct MHD_Response *
body(const struct asset *a, bool gzip)
{
	struct MHD_Response *response;
	struct buf plain = { 0 };
	struct unpack *u;

	if (gzip)
		return MHD_create_response_from_buffer(a->len,
		    (void *)a->gzipped, MHD_RESPMEM_PERSISTENT);

	u = unpack_new();
	if (!unpack_piece(u, a->gzipped, a->len, &plain))
		fatalx("%s is damaged", a->path);
	response = MHD_create_response_from_buffer(plain.len,
	    (void *)buf_str(&plain), MHD_RESPMEM_MUST_COPY);
	unpack_free(&u);
	buf_free(&plain);
	return response;
}

/* The gate lets that field in under the remote name only. */
static void
add_policy(struct MHD_Response *response, const struct head *h)
{
	char *remote = config_remote_previews();
	char *whole = xasprintf("%s%s", policy,
	    head_get(h, "X-Forwarded-Proto") != NULL ? remote : "");

	MHD_add_response_header(response, "Content-Security-Policy", whole);
	free(whole);
	free(remote);
}

static void
describe(struct MHD_Response *response, const struct asset *a, bool gzip)
{
	for (size_t i = 0; i < nitems(types); i++)
		if (text_ends(a->path, types[i][0]))
			MHD_add_response_header(response, "Content-Type",
			    types[i][1]);
	if (gzip)
		MHD_add_response_header(response, "Content-Encoding", "gzip");

	/* A part has the hash of its contents in its name. */
	MHD_add_response_header(response, "Cache-Control",
	    text_starts(a->path, "/parts/") ? "max-age=31536000, immutable" :
					      "no-cache");
	MHD_add_response_header(response, "ETag", a->etag);
	MHD_add_response_header(response, "Vary", "Accept-Encoding");
	MHD_add_response_header(response, "Cross-Origin-Opener-Policy",
	    "same-origin");
	MHD_add_response_header(response, "Origin-Agent-Cluster", "?1");
}

static enum MHD_Result
serve(struct MHD_Connection *c, const struct head *h, const struct asset *a)
{
	unsigned status = status_for(h, a);
	bool gzip = takes_gzip(h);
	struct MHD_Response *response;

	if (status == 412)
		return site_respond(c, 412,
		    site_error("If-Match does not hold"));
	if ((response = body(a, gzip)) == NULL)
		return MHD_NO;
	describe(response, a, gzip);
	add_policy(response, h);
	return site_respond(c, status, response);
}

enum MHD_Result
assets_serve(struct MHD_Connection *c, const char *method, const char *path)
{
	const struct asset *a = find(path);
	struct MHD_Response *response;
	struct head h = { 0 };
	enum MHD_Result result;

	if (a == NULL)
		return site_respond(c, 404, site_error("no such page"));
	if (strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0) {
		response = site_error("the page can only be read");
		MHD_add_response_header(response, "Allow", "GET, HEAD");
		return site_respond(c, 405, response);
	}

	MHD_get_connection_values(c, MHD_HEADER_KIND, add_field, &h);
	result = serve(c, &h, a);
	head_free(&h);
	return result;
}
