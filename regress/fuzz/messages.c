/* Messages on the wire, and the records that travel in them. */

#include <unistd.h>

#include "lib/fd.h"
#include "lib/path.h"
#include "lib/terms/policy.h"
#include "lib/terms/remote.h"
#include "lib/terms/spec.h"
#include "lib/text.h"
#include "regress/fuzz/fuzz.h"

static void
copy_spec(struct msg *from, struct msg *to)
{
	struct spec spec;

	spec_get(from, &spec);
	ENSURE(from->bad || text_is_id(spec.id));
	STRV_FOREACH(path, &spec.write)
		ENSURE(from->bad || path_is_clean(path));
	spec_put(to, &spec);
	spec_free(&spec);
}

static void
copy_policy(struct msg *from, struct msg *to)
{
	struct policy policy;

	policy_get(from, &policy);
	policy_put(to, &policy);
	policy_free(&policy);
}

static void
copy_remote(struct msg *from, struct msg *to)
{
	struct remote remote;

	if (remote_get(from, &remote))
		remote_put(to, &remote);
	else
		from->bad = true;
}

/* What is accepted is written again byte for byte: it has one encoding. */
FUZZ(messages)
{
	static void (*const copiers[])(struct msg *,
	    struct msg *) = { copy_spec, copy_policy, copy_remote };
	struct msg m, again = msg_new(MSG_NONE, 0);
	int pair[2];

	ENSURE(fd_socketpair(pair) == 0);
	ENSURE(write(pair[0], data, len) == (ssize_t)len);
	close(pair[0]);

	while (msg_receive(pair[1], &m)) {
		ENSURE(m.fd == -1 && m.body.len == m.head.len);
		copiers[m.id % nitems(copiers)](&m, &again);
		ENSURE(!msg_end(&m) ||
		    (again.body.len == m.body.len &&
			memcmp(again.body.data, m.body.data, m.body.len) == 0));
		msg_free(&again);
		msg_free(&m);
	}
	close(pair[1]);
}
