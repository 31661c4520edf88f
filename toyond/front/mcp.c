/* /mcp over HTTP. */

#include <sodium.h>
#include <string.h>

#include "toyond/front/bearer.h"
#include "toyond/front/mcp.h"
#include "toyond/front/site.h"

/*
 * Only the engine knows the bearers, so a stranger's body is read too.  This
 * many may be under way from each worktree, and from the machine.
 */
#define CALLS_MAX 32

/* For each call under way, its worktree or "". */
static struct strv origins;

static const char *
origin_of(struct MHD_Connection *c)
{
	const char *worktree = site_worktree(c);

	return worktree != NULL ? worktree : "";
}

static unsigned
admit(struct MHD_Connection *c, const char **why)
{
	size_t count = 0;

	/*
	 * The gate lets a proxy's field in from the machine by that name only.
	 */
	if (site_worktree(c) == NULL &&
	    MHD_lookup_connection_value(c, MHD_HEADER_KIND,
		"X-Forwarded-Proto") != NULL) {
		*why = "/mcp is not served under the remote name";
		return 403;
	}
	if (bearer_of(c) == NULL) {
		*why = "send \"Authorization: Bearer ...\", with the bearer "
		       "that the agent was given when it started";
		return 401;
	}

	STRV_FOREACH(origin, &origins)
		count += strcmp(origin, origin_of(c)) == 0;
	if (count >= CALLS_MAX) {
		*why = "too many requests are under way; try again";
		return 429;
	}
	strv_add(&origins, origin_of(c));
	return 0;
}

static void
leave(struct MHD_Connection *c)
{
	strv_remove(&origins, origin_of(c));
}

static struct msg
request(struct MHD_Connection *c, const char *method, const char *path)
{
	const char *bearer = bearer_of(c);
	unsigned char hash[crypto_generichash_BYTES];
	struct msg m = msg_new(MSG_MCP_REQUEST, 0);

	crypto_generichash(hash, sizeof(hash), (const unsigned char *)bearer,
	    strlen(bearer), NULL, 0);
	msg_put_bytes(&m, hash, sizeof(hash));
	msg_put_str(&m, origin_of(c));
	msg_put_str(&m, method);
	msg_put_str(&m,
	    MHD_lookup_connection_value(c, MHD_HEADER_KIND,
		"MCP-Protocol-Version"));
	return m;
}

const struct service mcp_service = {
	.body_max = 1 * MB,
	.too_large = "the request's body is over 1 MB",
	.allow = "POST",
	.admit = admit,
	.leave = leave,
	.request = request,
};
