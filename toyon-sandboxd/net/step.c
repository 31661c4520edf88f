/* How a step fails. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lib/ipc/msg.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/net/steps.h"

void
step_fail(const char *what, const char *why)
{
	struct msg failed = msg_new(MSG_FAILED, 0);
	char *text = xasprintf("cannot %s: %s", what, why);

	msg_put_str(&failed, text);
	free(text);
	msg_send(PROTO_FD, &failed);
	exit(1);
}

int
step_check(int result, const char *what)
{
	if (result == -1)
		step_fail(what, strerror(errno));
	return result;
}
