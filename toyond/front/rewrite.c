/* The heads that go to a dev server and come back. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "lib/hex.h"
#include "lib/xmalloc.h"
#include "toyond/front/cookie.h"
#include "toyond/front/csp.h"
#include "toyond/front/rewrite.h"

#define SCHEME "http://"
#define NONCE_BYTES 12

static bool
begins(const char *text, const char *prefix)
{
	return strncasecmp(text, prefix, strlen(prefix)) == 0;
}

/* How the browser reaches the preview. */
static const char *
scheme_of(const struct rewrite *rw)
{
	return rw->remote != NULL ? "https://" : SCHEME;
}

/* If the URL is at one origin, puts it at the other. */
static void
move_url(char **url, const char *from, const char *to)
{
	const char *rest;
	char *moved;

	if (!begins(*url, from))
		return;
	rest = *url + strlen(from);
	if (*rest != '\0' && strchr("/?#", *rest) == NULL)
		return;

	moved = xasprintf("%s%s", to, rest);
	free(*url);
	*url = moved;
}

/* The script can be added only to a whole page, and best to a plain one. */
static void
ask_for_plain_page(struct head *h)
{
	head_remove(h, "Accept-Encoding");
	head_remove(h, "If-Modified-Since");
	head_remove(h, "If-None-Match");
	head_add(h, "Accept-Encoding", "identity");
}

/* They tell of the user, and would have a server expect https. */
static bool
is_from_the_proxy(const char *name, const char *value)
{
	return begins(name, "X-Forwarded-") || begins(name, "Forwarded") ||
	    begins(name, "X-Real-IP") || begins(name, "Tailscale-") ||
	    begins(name, "Fly-");
}

void
rewrite_request(struct rewrite *rw, struct head *h)
{
	char local[sizeof(SCHEME "localhost:65535")], page[sizeof(local)];

	snprintf(local, sizeof(local), SCHEME "%s:%u",
	    rw->by_number ? "127.0.0.1" : "localhost",
	    rw->server_port & 0xffff);
	if (rw->detour.to != 0)
		snprintf(page, sizeof(page), SCHEME "localhost:%u",
		    rw->detour.from & 0xffff);
	else
		strlcpy(page, local, sizeof(page));
	strlcpy(rw->origin, scheme_of(rw), sizeof(rw->origin));
	strlcat(rw->origin, head_get(h, "Host"), sizeof(rw->origin));
	rw->framed = head_is(h, "Sec-Fetch-Dest", "iframe") &&
	    strcmp(h->method, "HEAD") != 0;
	rw->can_repeat = strcmp(h->method, "GET") == 0;
	rw->whole_page = head_is(h, "Sec-Fetch-Dest", "document");
	rw->takes_chunks = h->minor == 1;

	for (size_t i = 0; i + 1 < h->fields.n; i += 2) {
		const char *name = h->fields.v[i];

		if (head_same(name, "Host"))
			xstrset(&h->fields.v[i + 1], local + strlen(SCHEME));
		else if (head_same(name, "Origin") ||
		    head_same(name, "Referer"))
			move_url(&h->fields.v[i + 1], rw->origin, page);
	}

	/* Frameworks would compare Origin with this, and not with Host. */
	head_remove(h, "X-Forwarded-Host");
	if (rw->remote != NULL) {
		head_remove_if(h, is_from_the_proxy);
		cookie_strip(h);
	}
	if (rw->framed)
		ask_for_plain_page(h);
}

static void
move_to_preview(const struct rewrite *rw, unsigned port, char **url)
{
	static const char *const names[] = { "localhost", "127.0.0.1", "[::1]",
		"0.0.0.0" };

	for (size_t i = 0; i < nitems(names); i++) {
		char *local = xasprintf(SCHEME "%s:%u", names[i], port);

		move_url(url, local, rw->origin);
		free(local);
	}
}

/* At the end of a detour, a server may send the page back to its own. */
static void
move_redirect(const struct rewrite *rw, char **url)
{
	move_to_preview(rw, rw->server_port, url);
	detour_keep(rw->detour, rw->origin, url);
	if (rw->detour.to != 0)
		move_to_preview(rw, rw->detour.from, url);
}

/* With Domain, a cookie would be refused, or shared with other worktrees. */
static void
confine_cookie(char **cookie)
{
	char *at = *cookie;

	while ((at = strchr(at, ';')) != NULL) {
		char *name = at + 1 + strspn(at + 1, " \t");
		char *end = name + strcspn(name, ";");

		if (begins(name, "domain") &&
		    name[6 + strspn(name + 6, " \t")] == '=')
			memmove(at, end, strlen(end) + 1);
		else
			at++;
	}
}

/* A tunnel may have given Toyon another port, which is then the one in Host. */
static char *
local_framers(const struct rewrite *rw)
{
	const char *host = rw->origin + strlen(SCHEME);

	return xasprintf(SCHEME "toyon.localhost%s " SCHEME
				"toyon.localhost:%u " SCHEME
				"localhost:%u " SCHEME "127.0.0.1:%u%s",
	    host + strcspn(host, ":"), rw->site_port, rw->site_port,
	    rw->site_port,
	    rw->port_80 ? " " SCHEME "toyon.localhost " SCHEME
			  "localhost " SCHEME "127.0.0.1" :
			  "");
}

static void
let_toyon_frame(const struct rewrite *rw, struct head *h)
{
	char *framers = rw->remote != NULL ?
	    xasprintf("https://%s", rw->remote->name) :
	    local_framers(rw);
	char *policy = xasprintf("frame-ancestors 'self' %s", framers);

	/* A 304's fields replace the stored ones, the app's policy too. */
	if (h->status != 304 || head_count(h, CSP) > 0)
		head_add(h, CSP, policy);
	head_add(h, "Vary", "Sec-Fetch-Dest");
	free(policy);
	free(framers);
}

static bool
is_html(const struct head *h)
{
	const char *type = head_get(h, "Content-Type");

	return type != NULL && begins(type, "text/html");
}

static bool
is_packed(const struct head *h)
{
	return head_count(h, "Content-Encoding") == 1 &&
	    unpack_knows(head_get(h, "Content-Encoding"));
}

/*
 * A decoder for each encoding would weigh on every daemon, so the script asks
 * for such a page again and has the browser decode it.  A policy might not fit
 * the second answer, as its nonce would not.
 */
static bool
is_asked_again(const struct rewrite *rw, const struct head *h)
{
	return rw->can_repeat && head_count(h, CSP) == 0 &&
	    (head_is(h, "Content-Encoding", "br") ||
		head_is(h, "Content-Encoding", "zstd"));
}

static bool
takes_script(const struct rewrite *rw, const struct head *h)
{
	return rw->framed && is_html(h) && h->status >= 200 &&
	    (h->status < 204 || h->status > 206) && h->status / 100 != 3 &&
	    !head_lists(h, "Cache-Control", "no-transform") &&
	    (head_count(h, "Content-Encoding") == 0 ||
		head_is(h, "Content-Encoding", "identity") || is_packed(h) ||
		is_asked_again(rw, h)) &&
	    head_count(h, "Content-Disposition") == 0;
}

/*
 * These would have the proxy fetch something else, with the cookie still on,
 * or would bind the browser for the whole name, or beyond a port's loan.
 */
static bool
reaches_past_the_preview(const char *name, const char *value)
{
	return begins(name, "Fly-") || begins(name, "X-Accel-Redirect") ||
	    begins(name, "Strict-Transport-Security") ||
	    begins(name, "Alt-Svc") || head_same(name, "NEL");
}

/* A page from the cache could be that of the last worktree to have the port. */
static void
confine_to_preview(const struct rewrite *rw, struct head *h)
{
	cookie_strip(h);
	head_remove_if(h, reaches_past_the_preview);
	if (rw->remote->form == REMOTE_ON_PORTS && is_html(h))
		head_add(h, "Cache-Control", "no-cache");
}

/*
 * From its date alone a browser would guess that an old file stays as it is,
 * and not ask for it even when the page is loaded again.
 */
static bool
invites_a_guess(const struct head *h)
{
	return h->status != 304 && head_get(h, "Last-Modified") != NULL &&
	    head_get(h, "Cache-Control") == NULL &&
	    head_get(h, "Expires") == NULL;
}

static void
admit_script(const struct rewrite *rw, char **policy, const char *nonce)
{
	char *script = xasprintf("%s" REWRITE_SCRIPT_PATH, rw->origin);

	csp_adjust(policy, script, nonce);
	free(script);
}

static void
rewrite_fields(const struct rewrite *rw, struct head *h, const char *nonce)
{
	for (size_t i = 0; i + 1 < h->fields.n; i += 2) {
		const char *name = h->fields.v[i];
		char **value = &h->fields.v[i + 1];

		if (head_same(name, "Location"))
			move_redirect(rw, value);
		else if (head_same(name, "Access-Control-Allow-Origin"))
			move_to_preview(rw, rw->server_port, value);
		else if (head_same(name, "Set-Cookie"))
			confine_cookie(value);
		else if (begins(name, CSP))
			admit_script(rw, value, nonce);
	}

	/* It would reach every preview, and Toyon's own page. */
	head_remove(h, "Clear-Site-Data");
	head_remove(h, "X-Frame-Options");
	if (is_html(h) || (h->status == 304 && rw->whole_page))
		let_toyon_frame(rw, h);
	if (rw->remote != NULL)
		confine_to_preview(rw, h);
	if (invites_a_guess(h))
		head_add(h, "Cache-Control", "no-cache");
}

/* Its length is not known until the end. */
static void
pass_unpacked(const struct rewrite *rw, struct head *h)
{
	head_remove(h, "Content-Encoding");
	if (h->framing == FRAMING_LENGTH)
		h->framing = rw->takes_chunks ? FRAMING_CHUNKED :
						FRAMING_UNSTATED;
}

static bool
is_about_the_original(const char *name, const char *value)
{
	static const char *const names[] = { "Accept-Ranges", "Cache-Control",
		"Content-Digest", "ETag", "Repr-Digest" };

	for (size_t i = 0; i < nitems(names); i++)
		if (head_same(name, names[i]))
			return true;
	return false;
}

char *
rewrite_response(const struct rewrite *rw, struct head *h,
    struct unpack **unpack)
{
	char nonce[2 * NONCE_BYTES + 1], *tag;
	bool again = is_asked_again(rw, h);

	if (!takes_script(rw, h)) {
		rewrite_fields(rw, h, NULL);
		return NULL;
	}

	hex_random(nonce, sizeof(nonce));
	rewrite_fields(rw, h, nonce);
	tag = xasprintf("%s<script src=\"" REWRITE_SCRIPT_PATH
			"\" nonce=\"%s\" data-ports=\"%u%s\" "
			"data-remote=\"%s\" data-server=\"%u\"%s%s></script>",
	    again ? "<!doctype html>" : "", nonce, rw->site_port,
	    rw->port_80 ? " 80" : "",
	    rw->remote != NULL ? rw->remote->name : "", rw->server_port,
	    again ? " data-packed" : "", rw->can_repeat ? "" : " data-posted");

	if (again || is_packed(h)) {
		*unpack = again ? unpack_to_nothing() : unpack_new();
		pass_unpacked(rw, h);
	}
	h->length += strlen(tag);
	head_remove_if(h, is_about_the_original);
	head_add(h, "Cache-Control", "no-store");
	return tag;
}
