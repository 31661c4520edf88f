/* The probe's questions for macOS. */

#include <mach/mach.h>

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/system/libproc.h"
#include "toyon-sandboxd/probe/kernel.h"

/* From <servers/bootstrap.h>, which a cross-compiler does not have. */
kern_return_t bootstrap_look_up(mach_port_t, const char *name, mach_port_t *);

bool
kernel_takes_call(const char *name)
{
	mach_port_t service;

	return bootstrap_look_up(bootstrap_port, name, &service) ==
	    KERN_SUCCESS;
}

static bool
has_name(pid_t pid, const char *name)
{
	struct proc_bsdshortinfo info;

	return libproc_describe(pid, &info) &&
	    strncmp(info.pbsi_comm, name, sizeof(info.pbsi_comm)) == 0;
}

bool
kernel_shows_process(const char *name)
{
	pid_t *pids = libproc_others();
	bool seen = has_name(getpid(), name);

	for (const pid_t *pid = pids; *pid != 0 && !seen; pid++)
		seen = has_name(*pid, name);
	free(pids);
	return seen;
}
