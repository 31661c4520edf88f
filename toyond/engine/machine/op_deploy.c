/* Whether a deploy may go ahead, and the app that it is to make. */

#include <string.h>

#include "lib/buf.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/machine/managed.h"

#define PLACE "@NAME@"
#define LABEL_MAX 63

static const char fly_toml[] = {
#include "toyond/service/fly.toml.in.inc"
	0
};

/* It becomes a label of a host's name. */
static bool
is_app_name(const char *name)
{
	size_t len = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-");

	return len > 0 && len <= LABEL_MAX && name[len] == '\0' &&
	    name[0] != '-' && name[len - 1] != '-';
}

static json_t *
config_for(const char *name)
{
	const char *rest = fly_toml, *place;
	struct buf text = { 0 };
	json_t *config;

	for (; (place = strstr(rest, PLACE)) != NULL;
	     rest = place + strlen(PLACE))
		buf_addf(&text, "%.*s%s", (int)(place - rest), rest, name);
	buf_adds(&text, rest);
	config = json_text(buf_str(&text));
	buf_free(&text);
	return config;
}

static enum step
require_allowed(struct task *t)
{
	return managed_require(t, POLICY_DEPLOY, NULL);
}

static enum step
reply_plan(struct task *t)
{
	const char *name = api_text(t, "name");

	if (name == NULL || !is_app_name(name))
		return task_fail(t, 400,
		    "an app's name is up to %d small letters and digits, with "
		    "dashes between them",
		    LABEL_MAX);
	return client_reply(t,
	    json_pack("{so so}", "url",
		json_sprintf("https://%s.fly.dev", name), "config",
		config_for(name)));
}

step_fn *const op_deploy[] = { MANAGED, require_allowed, reply_plan, NULL };
