/* Telling the user how to mend a machine on which no sandbox can be built. */

#include <stdlib.h>
#include <string.h>

#include "lib/file.h"
#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/walls/explain.h"
#include "toyon-sandboxd/walls/launch.h"

#define FIX_INSTALL                                                         \
	"Install it (sudo apt install bubblewrap, or your system's like), " \
	"then run toyonctl restart."
#define FIX_UPGRADE "Upgrade bubblewrap to version 0.4 or later."
#define FIX_KERNEL "Toyon needs Linux 5.13 or later."
#define FIX_NFTABLES                                                          \
	"The kernel lacks the nftables modules that Toyon needs. Load them: " \
	"sudo modprobe -a nf_tables nft_tproxy nft_socket nft_reject_inet "   \
	"nft_compat xt_NFQUEUE nfnetlink_queue"
#define FIX_COUNT                                                         \
	"User namespaces are disabled, or used up. Allow them: sudo "     \
	"sysctl -w user.max_user_namespaces=15000, and put that setting " \
	"in /etc/sysctl.d to keep it."
#define FIX_CLONE                                                            \
	"User namespaces are disabled for ordinary users. Allow them: sudo " \
	"sysctl -w kernel.unprivileged_userns_clone=1, and put that "        \
	"setting in /etc/sysctl.d to keep it."
#define FIX_CONTAINER                                                       \
	"A seccomp profile, as in a container, forbids user namespaces or " \
	"mounts here. Start the container with --security-opt "             \
	"seccomp=unconfined --security-opt apparmor=unconfined "            \
	"--security-opt systempaths=unconfined, or run Toyon outside it."
#define FIX_PROC                                                        \
	"Parts of /proc are masked here, as in a container. Start the " \
	"container with --security-opt systempaths=unconfined, or run " \
	"Toyon outside it."

static char *
apparmor_fix(void)
{
	char *programs = home_program("toyon-{net,sandboxd}");
	char *fix = xasprintf(
	    "AppArmor restricts user namespaces on this machine. Put these "
	    "lines in /etc/apparmor.d/toyon, run sudo apparmor_parser -r "
	    "/etc/apparmor.d/toyon, then toyonctl restart:\n"
	    "  abi <abi/4.0>,\n"
	    "  profile toyon \"%s\" flags=(unconfined) { userns, }",
	    programs);

	free(programs);
	return fix;
}

char *
explain_fix(const char *said, struct explain_machine machine)
{
	bool refused = text_has_any(said,
	    ARGV("not permitted", "Permission denied", "No permission"));
	bool of_namespaces = text_has_any(said,
	    ARGV("namespace", "uid map", "uid_map", "mount", "network",
		"setgroups", "gid_map", "socket", "interface", "bwrap:"));

	if (strstr(said, LAUNCH_NO_BWRAP) != NULL)
		return xstrdup(FIX_INSTALL);
	if (strstr(said, "Unknown option") != NULL)
		return xstrdup(FIX_UPGRADE);
	if (strstr(said, "namespace") != NULL &&
	    text_has_any(said, ARGV("No space left", "ENOSPC")))
		return xstrdup(FIX_COUNT);
	if (refused && of_namespaces && machine.no_user_clone)
		return xstrdup(FIX_CLONE);
	if (refused && of_namespaces && machine.apparmor_restricts)
		return apparmor_fix();
	if (refused && strstr(said, "mount proc") != NULL)
		return xstrdup(FIX_PROC);
	if (refused && of_namespaces && machine.filtered)
		return xstrdup(FIX_CONTAINER);
	if (text_has_any(said, ARGV("kernel module", "netfilter")))
		return xstrdup(FIX_NFTABLES);
	if (strstr(said, "not implemented") != NULL)
		return xstrdup(machine.filtered ? FIX_CONTAINER : FIX_KERNEL);
	return NULL;
}

static bool
file_says(const char *path, const char *words)
{
	struct buf text = { 0 };
	bool says = file_read(path, &text, 64 * KB) == 0 &&
	    strstr(buf_str(&text), words) != NULL;

	buf_free(&text);
	return says;
}

char *
launch_explain(const char *said)
{
	const struct explain_machine machine = {
		file_says("/proc/sys/kernel/unprivileged_userns_clone", "0"),
		file_says("/proc/sys/kernel/"
			  "apparmor_restrict_unprivileged_userns",
		    "1"),
		file_says("/proc/self/status", "Seccomp:\t2"),
	};
	char *fix = explain_fix(said, machine);
	struct buf text = { 0 };

	buf_adds(&text, "nothing ran, because no sandbox could be built: ");
	buf_adds(&text, *said != '\0' ? said : "it ended without a word");
	buf_trim(&text);
	if (fix != NULL)
		buf_addf(&text, ". %s", fix);
	free(fix);
	return buf_take(&text);
}
