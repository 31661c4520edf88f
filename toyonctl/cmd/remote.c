/* remote: reaching Toyon from another device. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/log.h"
#include "lib/terms/remote.h"
#include "lib/xmalloc.h"
#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"
#include "toyonctl/tailscale.h"

#define LAST_PORT (REMOTE_FIRST_PORT + REMOTE_PORTS - 1)

static const char beside_port_80[] =
    "# Toyon holds port 80 of loopback, so Caddy must leave that port alone.\n"
    "{\n\tauto_https disable_redirects\n}\n\n";

static const char public_tls[] =
    "\t# If the internet cannot reach this name, add: tls internal\n";

static const char internal_tls[] =
    "\t# Each device must be made to trust Caddy's own authority.\n"
    "\t# For a public wildcard certificate, see toyon-remote(7).\n"
    "\ttls internal\n";

/* Where a proxy finds the daemon.  The caller frees. */
static char *
address_in(const json_t *status)
{
	return xasprintf("http://127.0.0.1%s",
	    strrchr(print_field(status, "url"), ':'));
}

static bool
has_ports(const json_t *state)
{
	return strcmp(print_field(state, "form"), "ports") == 0;
}

static char *
caddyfile(const json_t *state)
{
	json_t *status = api_json((struct request){ "GET", "status" });
	const char *name = print_field(state, "name");
	char *address = address_in(status);
	struct buf text = { 0 };

	if (json_get_string(status, "shortUrl") != NULL)
		buf_adds(&text, beside_port_80);
	buf_adds(&text, name);
	if (has_ports(state))
		for (int port = REMOTE_FIRST_PORT; port <= LAST_PORT; port++)
			buf_addf(&text, ",\n%s:%d", name, port);
	else
		buf_addf(&text, ", *.%s", name);
	buf_addf(&text, " {\n%s\treverse_proxy %s\n}\n",
	    has_ports(state) ? public_tls : internal_tls, address);

	free(address);
	json_decref(status);
	return buf_take(&text);
}

/* A Caddyfile has standard output to itself, so that it can be saved. */
static void
describe(const json_t *state, FILE *out)
{
	const char *name = json_get_string(state, "name");

	if (*print_field(state, "forbidden") != '\0')
		print_line("Remote access is shut: %s.",
		    print_field(state, "forbidden"));
	else if (name == NULL)
		puts("Remote access is off.");
	else {
		fprintf(out, "Toyon answers at https://%s, with previews ",
		    name);
		if (has_ports(state))
			fprintf(out, "on ports %d to %d.\n", REMOTE_FIRST_PORT,
			    LAST_PORT);
		else
			fputs("on its subdomains.\n", out);
		fputs("toyonctl pair signs a device in.\n", out);
	}
}

/* Takes the reference. */
static void
report(const struct args *args, json_t *state)
{
	char *text = json_get_string(state, "name") != NULL &&
		json_get_string(state, "tailscale") == NULL ?
	    caddyfile(state) :
	    NULL;

	if (args->json) {
		json_object_set_new(state, "caddyfile", json_text(text));
		print_json(json_incref(state));
	} else if (text != NULL) {
		describe(state, stderr);
		fputs("Give your reverse proxy this, or its equivalent:\n\n",
		    stderr);
		fputs(text, stdout);
	} else
		describe(state, stdout);
	free(text);
	json_decref(state);
}

/* No name is off.  The daemon remembers what Tailscale was given. */
static json_t *
choose(const char *name, bool ports, const char *tailscale)
{
	struct request request = { "PUT", "remote" };

	api_set(&request, "name", name);
	api_set_flag(&request, "ports", ports);
	api_set(&request, "tailscale", tailscale);
	return api_json(request);
}

/* The daemon changes first, so that a failure of Tailscale's lets nobody in. */
static json_t *
use_own_proxy(const json_t *before, const char *name, bool ports)
{
	const char *served = json_get_string(before, "tailscale");

	if (served != NULL) {
		json_decref(choose(name, ports, served));
		if (!tailscale_unserve(served)) {
			json_decref(choose(NULL, false, served));
			fatalx("remote access is off, but Tailscale still "
			       "forwards to Toyon; mend that, and run this "
			       "again");
		}
	}
	return choose(name, ports, NULL);
}

/* The daemon is asked first: the policy may refuse. */
static json_t *
use_tailscale(const json_t *before)
{
	const char *former = json_get_string(before, "tailscale");
	const char *own = former == NULL ? json_get_string(before, "name") :
					   NULL;
	json_t *status = api_json((struct request){ "GET", "status" });
	char *target = address_in(status);
	char *name = tailscale_prepare(target, former);
	json_t *state = choose(name, true, target);

	if ((former != NULL && strcmp(former, target) != 0 &&
		!tailscale_unserve(former)) ||
	    !tailscale_serve(target)) {
		json_decref(use_own_proxy(state, own, has_ports(before)));
		fatalx("remote access is %s",
		    own != NULL ? "as it was" : "off");
	}
	free(name);
	free(target);
	json_decref(status);
	return state;
}

static int
run_remote(const struct args *args)
{
	const char *name = args_operand(args, 0);
	bool off = name != NULL && strcmp(name, "off") == 0;
	bool ports = args->opt[OPT_PORTS] != NULL;
	bool tailscale = args->opt[OPT_TAILSCALE] != NULL;
	json_t *before;

	if (name != NULL && *name == '\0')
		args_refuse(args, "NAME is empty");
	if (tailscale && name != NULL)
		args_refuse(args, "--tailscale finds the name by itself");
	if (ports && !tailscale && (name == NULL || off))
		args_refuse(args, "--ports needs a NAME");

	before = api_json((struct request){ "GET", "remote" });
	if (tailscale)
		report(args, use_tailscale(before));
	else if (name != NULL)
		report(args, use_own_proxy(before, off ? NULL : name, ports));
	else
		report(args, json_incref(before));
	json_decref(before);
	return 0;
}

const struct cmd cmd_remote = {
	.name = "remote",
	.operands = "[NAME | off]",
	.summary = "Let other devices reach Toyon, through a reverse proxy",
	.details =
	    "With NAME, prints a Caddyfile for a proxy of your own.  With no "
	    "argument, shows\nwhat is set.  Toyon still listens on loopback "
	    "only: see toyon-remote(7).",
	.options = WITH(PORTS) | WITH(TAILSCALE) | WITH(JSON),
	.max = 1,
	.run = run_remote,
};
