/* Saying that the daemon runs, and where. */

#include <unistd.h>

#include "lib/terms/home.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/machine/branded.h"
#include "toyond/engine/machine/managed.h"
#include "toyond/engine/store.h"

static enum step
reply_status(struct task *t)
{
	return client_reply(t,
	    json_pack("{so si ss so ss?}", "faults", json_texts(store_faults()),
		"pid", (int)getppid(), "version", TOYON_VERSION, "url",
		json_sprintf("http://toyon.localhost:%d", home_port()),
		"shortUrl", branded_held() ? "http://toyon.localhost" : NULL));
}

step_fn *const op_status[] = { managed_await_first, branded_await, reply_status,
	NULL };
