/* The one decision on what an agent asks to do. */

#include "toyond/chat/permit.h"

static const char *const why_not_writable[ACCESS_KINDS] = {
	[ACCESS_HIDDEN] = "it is outside the worktree",
	[ACCESS_READ] = "it is read-only in the sandbox",
	[ACCESS_PROTECTED] = "it configures an agent or git, so only you "
			     "may change it",
	[ACCESS_SCRATCH] = "it is outside the worktree, in a stand-in home "
			   "that is thrown away",
};

static struct permit_verdict
refuse(const struct permit_request *request, const char *target,
    const char *reason)
{
	return (struct permit_verdict){
		.what = request->writes ? "write" : "command",
		.target = target,
		.reason = reason,
	};
}

static struct permit_verdict
permit_write(const struct permit_request *request)
{
	if (request->unbounded)
		return refuse(request, request->title,
		    "it names too many paths to check, or one too long");
	if (request->count == 0)
		return refuse(request, request->title,
		    "the agent did not say which file it would change");

	for (size_t i = 0; i < request->count; i++) {
		const struct permit_target *target = &request->targets[i];

		if (!target->resolved)
			return refuse(request, target->path,
			    "the sandbox could not tell where it leads");
		if (target->access != ACCESS_WRITE)
			return refuse(request, target->path,
			    why_not_writable[target->access]);
	}
	return (struct permit_verdict){ .allowed = true };
}

struct permit_verdict
permit(enum mode mode, const struct permit_request *request)
{
	if (mode != MODE_AUTO)
		return refuse(request, request->title,
		    "Toyon answers for you only in auto mode");
	if (request->writes)
		return permit_write(request);
	return (struct permit_verdict){ .allowed = true };
}
