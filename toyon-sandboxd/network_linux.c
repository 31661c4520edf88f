/* A site's network, on Linux. */

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/log.h"
#include "lib/terms/home.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/site.h"
#include "toyon-sandboxd/spawn.h"
#include "toyon-sandboxd/walls/launch.h"

static struct chan *egress;

bool
network_exists(const struct network *net)
{
	return net->namespace_count == nitems(net->namespaces);
}

bool
network_settled(const struct network *net)
{
	return net->unconfirmed == 0;
}

void
network_send_hosts(struct site *site)
{
	static uint32_t serial;
	struct msg m;

	if (!site->network.made)
		return;

	serial = serial % UINT32_MAX + 1;
	m = msg_new(MSG_NET_HOSTS, site->network.unconfirmed = serial);
	msg_put_str(&m, site->spec.id);
	msg_put_strv(&m, &site->spec.hosts);
	chan_send(egress, &m);
}

static void
hand_over(struct site *site)
{
	const struct network *net = &site->network;

	for (size_t i = 0; i < net->part_count; i++) {
		struct msg m = msg_new(MSG_NET_ADD, 0);

		if ((m.fd = fcntl(net->parts[i].fd, F_DUPFD_CLOEXEC, 0)) == -1)
			fatal("cannot hand a network to egress");
		msg_put_str(&m, site->spec.id);
		msg_put_u32(&m, net->parts[i].which);
		chan_send(egress, &m);
	}
	network_send_hosts(site);
}

void
network_drop(struct site *site)
{
	struct network *net = &site->network;

	if (net->made)
		chan_send_str(egress, MSG_NET_DROP, 0, site->spec.id);

	for (size_t i = 0; i < net->namespace_count; i++)
		fd_close(&net->namespaces[i]);
	for (size_t i = 0; i < net->part_count; i++)
		fd_close(&net->parts[i].fd);
	chan_free(&net->chan);
	free(net->failure);
	*net = (struct network){ 0 };
}

static bool
handle_namespace(void *arg, struct msg *m)
{
	struct site *site = arg;
	struct network *net = &site->network;

	if (!msg_end(m) || network_exists(net))
		return false;

	net->namespaces[net->namespace_count++] = msg_take_fd(m);
	site_changed(site);
	return true;
}

static bool
handle_part(void *arg, struct msg *m)
{
	struct network *net = &((struct site *)arg)->network;
	uint32_t which = msg_get_u32(m);

	if (!msg_end(m) || net->part_count == NETWORK_PARTS_MAX)
		return false;

	net->parts[net->part_count++] = (struct network_part){ which,
		msg_take_fd(m) };
	return true;
}

static bool
handle_made(void *arg, struct msg *m)
{
	struct site *site = arg;

	if (!network_exists(&site->network))
		return false;

	site->network.made = true;
	chan_free(&site->network.chan);
	hand_over(site);
	return true;
}

static bool
handle_failed(void *arg, struct msg *m)
{
	xstrset(&((struct site *)arg)->network.failure, msg_get_str(m));
	return msg_end(m);
}

static const struct msg_rule from_helper[] = {
	{ MSG_NAMESPACE, MSG_NEEDS_FD, handle_namespace },
	{ MSG_NET_PART, MSG_NEEDS_FD, handle_part },
	{ MSG_DONE, MSG_NO_FD, handle_made },
	{ MSG_FAILED, MSG_NO_FD, handle_failed },
	{ MSG_NONE },
};

static void
helper_closed(void *arg)
{
	struct network *net = &((struct site *)arg)->network;

	chan_free(&net->chan);
	if (net->helper != NULL)
		spawn_end(net->helper, 0);
}

static void
helper_ended(void *arg, int code, const char *said)
{
	struct site *site = arg;
	struct network *net = &site->network;
	char *why;

	net->helper = NULL;
	chan_drain(&net->chan);
	if (!net->made) {
		why = launch_explain(net->failure != NULL ? net->failure :
							    said);
		site_refuse(site, why);
		network_drop(site);
		free(why);
	}
	site_changed(site);
}

static void
helper_run(void *arg)
{
	char *program = home_program("toyon-net");

	execl(program, program, NULL);
	fatal("cannot run %s", program);
}

void
network_start(struct site *site)
{
	struct network *net = &site->network;
	struct spawn_plan plan = { helper_run, helper_ended, site };
	char *why;
	int sock;

	if (net->made || net->helper != NULL)
		return;

	if ((net->helper = spawn(&plan, &sock)) != NULL) {
		net->chan = chan_new(sock, "toyon-net", from_helper,
		    helper_closed, site);
		return;
	}

	why = xasprintf("cannot make a network: %s", strerror(errno));
	site_refuse(site, why);
	free(why);
}

static bool
handle_confirmed(void *arg, struct msg *m)
{
	struct site *site;

	LIST_FOREACH(site, &sites, entry) {
		if (site->network.unconfirmed == m->id) {
			site->network.unconfirmed = 0;
			site_changed(site);
		}
	}
	return true;
}

/* The rules in force are unknown, so nothing may go on running under them. */
static bool
handle_unconfirmed(void *arg, struct msg *m)
{
	const char *why = msg_get_str(m);
	struct site *site;

	if (!msg_end(m))
		return false;

	LIST_FOREACH(site, &sites, entry)
		if (site->network.unconfirmed == m->id)
			site_refuse(site, why);
	return handle_confirmed(arg, m);
}

/* A file that cannot be read counts as empty, as it does for libc. */
static bool
handle_resolver_ask(void *arg, struct msg *m)
{
	static const char *const paths[] = { "/etc/hosts", "/etc/resolv.conf" };
	struct msg files = msg_new(MSG_RESOLVER, m->id);

	for (size_t i = 0; i < nitems(paths); i++) {
		struct buf text = { 0 };

		if (file_read(paths[i], &text, MSG_MAX / 3) == -1)
			buf_free(&text);
		msg_put_bytes(&files, buf_str(&text), text.len);
		buf_free(&text);
	}
	chan_send(egress, &files);
	return msg_end(m);
}

static const struct msg_rule from_egress[] = {
	{ MSG_RESOLVER_ASK, MSG_NO_FD, handle_resolver_ask },
	{ MSG_DONE, MSG_NO_FD, handle_confirmed },
	{ MSG_FAILED, MSG_NO_FD, handle_unconfirmed },
	{ MSG_NONE },
};

static void
egress_closed(void *arg)
{
	chan_free(&egress);
}

void
network_meet_egress(int sock)
{
	struct site *site;

	chan_free(&egress);
	egress = chan_new(sock, "egress", from_egress, egress_closed, NULL);
	LIST_FOREACH(site, &sites, entry)
		if (site->network.made)
			hand_over(site);
}
