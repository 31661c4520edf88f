/* Tailscale as the reverse proxy: tailscale serve, for Toyon's nine ports. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/json.h"
#include "lib/log.h"
#include "lib/system/process.h"
#include "lib/terms/remote.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyonctl/print.h"
#include "toyonctl/program.h"
#include "toyonctl/tailscale.h"

/* The UI's, then the previews'. */
#define PORTS (1 + REMOTE_PORTS)

static unsigned
port_at(unsigned index)
{
	return index == 0 ? 443 : REMOTE_FIRST_PORT + index - 1;
}

/* The object that the command prints.  If NULL, it has said why. */
static json_t *
ask(const char *const *argv)
{
	struct buf text = { 0 };
	int code = program_read(argv, &text);
	json_t *answer = NULL;

	if (code == EXIT_NOT_FOUND)
		log_warnx("install Tailscale, and put tailscale in your PATH");
	else if (code != 0)
		log_warnx("tailscale %s failed; see that tailscaled runs",
		    argv[1]);
	else if ((answer = json_loads(buf_str(&text), JSON_DECODE_ANY, NULL)) ==
	    NULL)
		log_warnx("tailscale %s did not answer in JSON; Toyon needs "
			  "Tailscale 1.52 or later",
		    argv[1]);
	buf_free(&text);
	return answer;
}

static json_t *
ask_what_is_served(void)
{
	return ask(ARGV("tailscale", "serve", "status", "--json"));
}

/* The handlers of a port, by path, under whichever name; or NULL. */
static json_t *
handlers_at(json_t *served, unsigned port)
{
	char suffix[sizeof(":65535")];
	const char *host;
	json_t *web;

	snprintf(suffix, sizeof(suffix), ":%u", port & 0xffff);
	json_object_foreach(json_object_get(served, "Web"), host, web)
		if (text_ends(host, suffix))
			return json_object_get(web, "Handlers");
	return NULL;
}

static bool
serves(json_t *served, unsigned port, const char *target)
{
	const char *proxy =
	    json_get_string(json_object_get(handlers_at(served, port), "/"),
		"Proxy");

	return proxy != NULL && target != NULL && strcmp(proxy, target) == 0;
}

static bool
listens(const json_t *served, unsigned port)
{
	char key[sizeof("65535")];

	snprintf(key, sizeof(key), "%u", port & 0xffff);
	return json_object_get(json_object_get(served, "TCP"), key) != NULL;
}

/* A tailscale serve without --bg has a configuration of its own. */
static bool
is_taken(json_t *served, unsigned port)
{
	const char *session;
	json_t *own;

	json_object_foreach(json_object_get(served, "Foreground"), session, own)
		if (listens(own, port))
			return true;
	return listens(served, port);
}

/*
 * tailscale serve would replace the user's handler without a word, and one at
 * another path would share the origin in which the UI keeps its token.
 */
static void
require_ports(const char *target, const char *former)
{
	json_t *served = ask_what_is_served();

	if (served == NULL)
		exit(1);
	for (unsigned i = 0; i < PORTS; i++) {
		unsigned port = port_at(i);
		bool ours = json_object_size(handlers_at(served, port)) == 1 &&
		    (serves(served, port, target) ||
			serves(served, port, former));

		if (is_taken(served, port) && !ours)
			fatalx("Tailscale serves something else on port %u, "
			       "which Toyon needs to itself; tailscale serve "
			       "status shows it",
			    port);
	}
	json_decref(served);
}

char *
tailscale_prepare(const char *target, const char *former)
{
	json_t *status = ask(ARGV("tailscale", "status", "--json"));
	const char *state = print_field(status, "BackendState");
	char *name;

	if (status == NULL)
		exit(1);
	if (strcmp(state, "Running") != 0)
		fatalx("Tailscale is not connected (its state is \"%s\"); run "
		       "tailscale up",
		    state);

	name = remote_clean_name(print_field(json_object_get(status, "Self"),
	    "DNSName"));
	if (name == NULL)
		fatalx("this machine has no name in its tailnet; turn on "
		       "MagicDNS and HTTPS in Tailscale's admin console");
	json_decref(status);
	require_ports(target, former);
	return name;
}

static bool
change(unsigned port, const char *target, bool quiet)
{
	const int streams[] = { STDIN_FILENO, quiet ? -1 : STDERR_FILENO,
		STDERR_FILENO };
	char *https = xasprintf("--https=%u", port);
	int code = program_run(ARGV("tailscale", "serve", "--bg", https,
				   "--set-path=/", target),
	    streams);

	if (code != 0)
		log_warnx("tailscale serve failed for port %u; if it denied "
			  "access, run sudo tailscale set --operator=$USER",
		    port);
	free(https);
	return code == 0;
}

/* If the tailnet has no HTTPS, tailscale may say so and still exit 0. */
static bool
took_effect(unsigned port, const char *target)
{
	json_t *served = ask_what_is_served();
	bool done = serves(served, port, target);

	if (served != NULL && !done)
		log_warnx("Tailscale does not serve port %u; turn on HTTPS in "
			  "its admin console, and try again",
		    port);
	json_decref(served);
	return done;
}

/* The first may print a link at which to turn HTTPS on, and wait for that. */
bool
tailscale_serve(const char *target)
{
	for (unsigned i = 0; i < PORTS; i++)
		if (!change(port_at(i), target, i > 0) ||
		    !took_effect(port_at(i), target))
			return false;
	return true;
}

bool
tailscale_unserve(const char *target)
{
	json_t *served = ask_what_is_served();
	bool fine = served != NULL;

	for (unsigned i = 0; i < PORTS && fine; i++)
		if (serves(served, port_at(i), target))
			fine = change(port_at(i), "off", true);
	json_decref(served);
	return fine;
}
