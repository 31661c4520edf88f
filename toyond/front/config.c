/* What the gate goes by, and what a change does to those who are in. */

#include <sodium.h>
#include <string.h>

#include "toyond/front/config.h"
#include "toyond/front/relay.h"
#include "toyond/front/socket.h"

static struct gate_config *config;

void
config_init(struct gate_config *own)
{
	config = own;
}

char *
config_remote_previews(void)
{
	const struct remote *r = &config->remote;
	struct buf list = { 0 };

	if (r->form == REMOTE_SUBDOMAINS)
		buf_addf(&list, " https://*.%s", r->name);
	for (int i = 0; i < REMOTE_PORTS && r->form == REMOTE_ON_PORTS; i++)
		buf_addf(&list, " https://%s:%d", r->name,
		    REMOTE_FIRST_PORT + i);
	return buf_take(&list);
}

static bool
came_by_cookie(const struct verdict *verdict, const void *arg)
{
	return verdict->remote && verdict->route == ROUTE_PREVIEW;
}

void
config_set_token_hash(const void *hash, size_t len)
{
	static const unsigned char purpose[] = "cookies";

	crypto_generichash(config->key, sizeof(config->key), purpose,
	    sizeof(purpose), hash, len);
	relay_revoke(came_by_cookie, NULL);
}

static bool
came_by_name(const struct verdict *verdict, const void *arg)
{
	return verdict->remote;
}

static bool
lost_its_port(const struct verdict *verdict, const void *arg)
{
	const struct remote *fresh = arg;

	return verdict->port != 0 &&
	    strcmp(fresh->lent[verdict->port - REMOTE_FIRST_PORT],
		verdict->name) != 0;
}

static void
set_remote(const struct remote *fresh)
{
	if (fresh->form != config->remote.form ||
	    strcmp(fresh->name, config->remote.name) != 0) {
		relay_revoke(came_by_name, NULL);
		socket_close_remote();
	}
	relay_revoke(lost_its_port, fresh);
	config->remote = *fresh;
}

bool
config_handle_remote(void *arg, struct msg *m)
{
	struct remote fresh;

	if (!remote_get(m, &fresh) || !msg_end(m))
		return false;
	set_remote(&fresh);
	return true;
}

void
config_forget_remote(void)
{
	set_remote(&(struct remote){ 0 });
}
