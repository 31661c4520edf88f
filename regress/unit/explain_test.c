/* Which fix goes with which failure to build a sandbox. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>
#include <string.h>

#include "lib/cdefs.h"
#include "toyon-sandboxd/walls/explain.h"
#include "toyon-sandboxd/walls/launch.h"

#define NO_UNSHARE "cannot unshare a user namespace: Operation not permitted"

static void
each_failure_has_its_fix(void **state)
{
	static const struct {
		const char *said;
		struct explain_machine machine;
		const char *fix;
	} rows[] = {
		{ LAUNCH_NO_BWRAP, { 0 }, "apt install bubblewrap" },
		{ "bwrap: Unknown option --as-pid-1", { 0 }, "Upgrade" },
		{ "cannot unshare a user namespace: No space left on device",
		    { 0 }, "max_user_namespaces" },
		{ NO_UNSHARE, { .no_user_clone = true }, "userns_clone=1" },
		{ NO_UNSHARE, { .filtered = true }, "seccomp=unconfined" },
		{ "cannot write /proc/self/setgroups: Permission denied",
		    { .apparmor_restricts = true }, "toyon-{net,sandboxd}" },
		{ "bwrap: setting up uid map: Permission denied",
		    { .apparmor_restricts = true }, "apparmor_parser" },
		{ "bwrap: Can't mount proc on /proc: Operation not permitted",
		    { 0 }, "systempaths=unconfined" },
		{ "cannot open a packet queue (kernel module nfnetlink_queue): "
		  "Invalid argument",
		    { 0 }, "modprobe" },
		{ "cannot mount /usr in the sandbox: Function not implemented",
		    { 0 }, "Linux 5.13" },
		{ "cannot make /x: No space left on device", { 0 }, NULL },
		{ "cannot open /x: Permission denied", { true, true, true },
		    NULL },
	};

	for (size_t i = 0; i < nitems(rows); i++) {
		char *fix = explain_fix(rows[i].said, rows[i].machine);

		if (rows[i].fix == NULL ?
			fix != NULL :
			fix == NULL || strstr(fix, rows[i].fix) == NULL)
			fail_msg("%s: %s", rows[i].said, fix ? fix : "no fix");
		free(fix);
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_failure_has_its_fix),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
