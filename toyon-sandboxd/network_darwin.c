/*
 * A site's network on macOS is the machine's own, so there is nothing to build
 * and no rule for egress to take.
 */

#include "lib/fd.h"
#include "toyon-sandboxd/site.h"

bool
network_exists(const struct network *net)
{
	return net->made;
}

bool
network_settled(const struct network *net)
{
	return true;
}

void
network_start(struct site *site)
{
	site->network.made = true;
}

void
network_send_hosts(struct site *site)
{
}

void
network_drop(struct site *site)
{
	site->network.made = false;
}

void
network_meet_egress(int sock)
{
	fd_close(&sock);
}
