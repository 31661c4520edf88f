/* toyon-net makes one worktree's network, hands it over, and exits. */

#include <fcntl.h>

#include "lib/fd.h"
#include "lib/ipc/msg.h"
#include "lib/log.h"
#include "lib/system/netlink.h"
#include "lib/terms/net.h"
#include "toyon-sandboxd/net/steps.h"

static void
tell_dispatcher(struct msg *m)
{
	if (!msg_send(PROTO_FD, m))
		fatalx("only toyon-sandboxd has a use for this program");
}

static void
send_namespace(const char *path)
{
	struct msg m = msg_new(MSG_NAMESPACE, 0);

	m.fd = step_check(open(path, O_RDONLY | O_CLOEXEC), "open a namespace");
	tell_dispatcher(&m);
}

static void
send_part(enum net_part part, int fd)
{
	struct msg m = msg_new(MSG_NET_PART, 0);

	msg_put_u32(&m, part);
	m.fd = fd;
	tell_dispatcher(&m);
}

int
main(void)
{
	struct msg done = msg_new(MSG_DONE, 0);
	bool ipv6;

	log_init("toyon-net", false);

	/* These go first, so that a sandbox is built while the rest is done. */
	namespace_enter();
	send_namespace("/proc/self/ns/user");
	send_namespace("/proc/self/ns/net");

	ipv6 = sockets_have_ipv6();
	links_make(ipv6);

	send_part(NET_PART_NAMES,
	    step_check(fd_memory_file(), "make a memory file"));
	send_part(NET_PART_DNS, sockets_dns());
	send_part(NET_PART_QUEUE, filter_queue());
	send_part(NET_PART_SERVERS,
	    step_check(netlink_open(NETLINK_SOCK_DIAG),
		"open a sock_diag socket"));
	send_part(NET_PART_LISTENER4, sockets_listener(AF_INET));
	if (ipv6)
		send_part(NET_PART_LISTENER6, sockets_listener(AF_INET6));
	filter_load();

	msg_put_list(&done, NULL);
	tell_dispatcher(&done);
	return 0;
}
