/* Port 80, which makes Toyon's address http://toyon.localhost. */

#include "toyond/engine/machine/branded.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/machine/managed.h"

static uint32_t asked, answered;
static bool wanted, held;

void
branded_apply(void)
{
	struct msg m = msg_new(MSG_PORT_80, 0);

	if (!managed_known())
		return;

	/* Egress closes the way there before the front opens the port. */
	m.id = ++asked;
	wanted = policy_allows(&managed, POLICY_PORT_80, NULL);
	managed_tell_egress();
	msg_put_bool(&m, wanted);
	client_tell_front(&m);
}

bool
branded_handle_answer(struct msg *m)
{
	held = msg_get_bool(m);
	answered = m->id;
	managed_tell_egress();
	task_wake(&managed);
	return msg_end(m);
}

bool
branded_held(void)
{
	return held;
}

bool
branded_claimed(void)
{
	return held || (wanted && answered != asked);
}

enum step
branded_await(struct task *t)
{
	if (answered == 0 && client_has_front())
		return task_wait(t, &managed);
	return STEP_NEXT;
}
