/* What macOS says of the daemon's processes, and which walls it has. */

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "lib/ipc/child.h"
#include "lib/system/seatbelt.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/jobs/doctor.h"

/* These are no faults to mend, so they do not fail the check. */
static const struct {
	const char *name;
	const char *detail;
} limits[] = {
	{ "macOS",
	    "Toyon's makers have not run it on a Mac; see toyon-trust(7)" },
	{ "network",
	    "NOT WALLED on macOS: a sandbox reaches every host, this "
	    "machine's ports and other worktrees' servers, whatever the "
	    "rules and the policy say" },
};

void
doctor_process(struct strv *rows, const char *name, const char *pid,
    const char *level)
{
	pid_t number = (pid_t)strtonum(pid, 1, INT32_MAX, NULL);
	char *title = xasprintf("process %s", name);

	if (number == 0 || kill(number, 0) == -1)
		doctor_row(rows, title, false,
		    "not running; toyonctl logs may say why");
	else if (strcmp(name, child_role_name(ROLE_SANDBOXD)) == 0)
		doctor_row(rows, title, true,
		    "pid %s: unconfined, as it must be to build sandboxes",
		    pid);
	else if (!seatbelt_binds(number) || strcmp(level, "0") == 0)
		doctor_row(rows, title, false,
		    "pid %s has no Seatbelt profile; run toyonctl restart",
		    pid);
	else
		doctor_row(rows, title, true, "pid %s: Seatbelt", pid);
	free(title);
}

void
doctor_try_system(struct strv *rows)
{
	doctor_try(rows,
	    (struct wall){ "processes",
		"only its own can be looked at or signalled",
		ARGV("process", "toyon-probe"),
		ARGV("process", "toyon-sandboxd") });
	doctor_try(rows,
	    (struct wall){ "system services",
		"the keychain, the pasteboard and Launch Services are refused",
		ARGV("call", "com.apple.system.opendirectoryd.libinfo"),
		ARGV("call", "com.apple.SecurityServer", "call",
		    "com.apple.securityd.xpc", "call", "com.apple.pasteboard.1",
		    "call", "com.apple.coreservices.launchservicesd") });
	for (size_t i = 0; i < nitems(limits); i++)
		doctor_row(rows, limits[i].name, true, "%s", limits[i].detail);
}

void
doctor_bounds(struct strv *rows)
{
	doctor_row(rows, "bound on processes", true,
	    "none but the user's own, as macOS counts them by user");
	doctor_row(rows, "bound on memory", true, "none, as macOS has none");
}
