/* The web UI's files, which are part of this program. */

#include <stdlib.h>
#include <string.h>

#include "lib/log.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/front/assets.h"
#include "toyond/front/config.h"
#include "toyond/front/site.h"
#include "toyond/front/unpack.h"

struct asset {
	const char *path;
	const char *etag;
	const unsigned char *gzipped;
	size_t len;
};

#define BYTES(...) ((const unsigned char[]){ __VA_ARGS__ })
#define ASSET(path, sum, ...)                              \
	{                                                  \
		path, "W/\"" sum "\"", BYTES(__VA_ARGS__), \
		    sizeof(BYTES(__VA_ARGS__))             \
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

static bool
field_has(struct MHD_Connection *c, const char *name, const char *word)
{
	const char *value = MHD_lookup_connection_value(c, MHD_HEADER_KIND,
	    name);

	return value != NULL && strstr(value, word) != NULL;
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
	if (!unpack_piece(u, (const char *)a->gzipped, a->len, &plain))
		fatalx("%s is damaged", a->path);
	response = MHD_create_response_from_buffer(plain.len,
	    (void *)buf_str(&plain), MHD_RESPMEM_MUST_COPY);
	unpack_free(&u);
	buf_free(&plain);
	return response;
}

/* The gate lets that field in under the remote name only. */
static void
add_policy(struct MHD_Response *response, struct MHD_Connection *c)
{
	char *remote = config_remote_previews();
	char *whole = xasprintf("%s%s", policy,
	    field_has(c, "X-Forwarded-Proto", "") ? remote : "");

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

enum MHD_Result
assets_serve(struct MHD_Connection *c, const char *method, const char *path)
{
	const struct asset *a = find(path);
	bool gzip = field_has(c, "Accept-Encoding", "gzip");
	struct MHD_Response *response;

	if (a == NULL)
		return site_respond(c, 404, site_error("no such page"));
	if (strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0) {
		response = site_error("the page can only be read");
		MHD_add_response_header(response, "Allow", "GET, HEAD");
		return site_respond(c, 405, response);
	}

	if ((response = body(a, gzip)) == NULL)
		return MHD_NO;
	describe(response, a, gzip);
	add_policy(response, c);
	return site_respond(c,
	    field_has(c, "If-None-Match", a->etag) ? 304 : 200, response);
}
