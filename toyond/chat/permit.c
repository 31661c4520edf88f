/* The one decision on what an agent asks to do. */

#include "toyond/chat/permit.h"
#include "toyond/chat/forbid.h"

static const char *const why_not_writable[ACCESS_KINDS] = {
	[ACCESS_HIDDEN] = "it is outside the worktree",
	[ACCESS_READ] = "it is read-only in the sandbox",
	[ACCESS_PROTECTED] = "it configures an agent or git, so only the user "
			     "may change it",
	[ACCESS_SCRATCH] = "it is outside the worktree, in a stand-in home "
			   "that is thrown away",
};

struct permit_verdict
permit_refuse(const struct permit_request *request, const char *reason)
{
	return (struct permit_verdict){
		.outcome = PERMIT_REFUSE,
		.what = request->act == ACT_WRITE ? "write" : "command",
		.target = request->command != NULL ? request->command :
						     request->title,
		.reason = reason,
	};
}

/* In plan it may still keep notes, as Claude Code does the plan itself. */
static const char *
why_not_target(enum mode mode, const struct permit_target *target)
{
	if (!target->resolved)
		return "the sandbox could not tell where it leads";
	if (mode == MODE_PLAN && !target->own)
		return "in plan mode everything is read-only until the user "
		       "approves a plan";
	return why_not_writable[target->access];
}

static const char *
why_not_request(const struct permit_request *request)
{
	if (request->unbounded)
		return "it is too long to check, or names too many paths";
	if (request->act == ACT_WRITE && request->count == 0)
		return "the agent did not say which file it would change";
	if (request->command != NULL)
		return forbid_command(request->command);
	return request->act == ACT_COMMAND ? forbid_command(request->title) :
					     NULL;
}

/*
 * Commands run in plan, as some agents read with them: the kernel holds them.
 */
struct permit_verdict
permit(enum mode mode, const struct permit_request *request)
{
	const char *why = why_not_request(request);

	if (why != NULL)
		return permit_refuse(request, why);
	for (size_t i = 0; request->act == ACT_WRITE && i < request->count; i++)
		if ((why = why_not_target(mode, &request->targets[i])) != NULL)
			return (struct permit_verdict){ PERMIT_REFUSE, "write",
				request->targets[i].path, why };

	if (request->act == ACT_PLAN ||
	    (mode == MODE_ASK && request->act != ACT_READ))
		return (struct permit_verdict){ PERMIT_ASK };
	return (struct permit_verdict){ PERMIT_ALLOW };
}
