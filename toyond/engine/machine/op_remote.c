/* Operations on remote access. */

#include <stdlib.h>

#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/api/tickets.h"
#include "toyond/engine/machine/managed.h"
#include "toyond/engine/machine/remote.h"
#include "toyond/engine/sandboxd.h"

/* Time to find the phone. */
#define PAIR_SECONDS 300

static enum step
reply_remote(struct task *t)
{
	return client_reply(t, remote_to_json());
}

step_fn *const op_remote[] = { MANAGED, reply_remote, NULL };

static enum step
check_name(struct task *t)
{
	const char *given = api_text(t, "name");
	char *name;

	if (given == NULL)
		return STEP_NEXT;
	if ((name = remote_clean_name(given)) == NULL)
		return task_fail(t, 400,
		    "\"%s\" cannot be the remote name; give a host name with a "
		    "dot in it, such as toyon.example.com, and no scheme, "
		    "port, address or localhost",
		    given);

	json_object_set_new(t->args, "name", json_string(name));
	free(name);
	return managed_require(t, POLICY_REMOTE, api_text(t, "name"));
}

static enum step
choose(struct task *t)
{
	const char *name = api_text(t, "name"), *why;
	enum remote_form form = api_flag(t, "ports") ? REMOTE_ON_PORTS :
						       REMOTE_SUBDOMAINS;

	why = remote_choose(name != NULL ? name : "",
	    name != NULL ? form : REMOTE_OFF, api_text(t, "tailscale"));
	return why == NULL ? STEP_NEXT : task_fail(t, 500, "%s", why);
}

step_fn *const op_remote_set[] = { MANAGED, check_name, choose, reply_remote,
	NULL };

static enum step
require_remote(struct task *t)
{
	json_t *state = remote_to_json();
	const char *forbidden = json_get_string(state, "forbidden");
	enum step next = STEP_NEXT;

	if (forbidden != NULL)
		next = task_fail(t, 403, "%s", forbidden);
	else if (remote_in_force()->form == REMOTE_OFF)
		next = task_fail(t, 409,
		    "remote access is off; turn it on with toyonctl remote "
		    "NAME or toyonctl remote --tailscale");
	json_decref(state);
	return next;
}

/* The relay adds the cookie to this reply, if it goes to the remote name. */
step_fn *const op_preview_cookie[] = { require_remote, reply_remote, NULL };

static enum step
draw_link(struct task *t)
{
	json_object_set_new(t->args, "url",
	    json_sprintf("https://%s/#ticket=%s", remote_in_force()->name,
		tickets_issue(PAIR_SECONDS)));
	return sandboxd_errand(t, "qr", ARGV(api_text(t, "url")));
}

static enum step
reply_link(struct task *t)
{
	return client_reply(t,
	    json_pack("{ss so}", "url", api_text(t, "url"), "qr",
		json_texts(&t->results)));
}

step_fn *const op_pair[] = { MANAGED, require_remote, draw_link, reply_link,
	NULL };
