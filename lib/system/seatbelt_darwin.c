/* The calls to Seatbelt. */

#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/log.h"
#include "lib/system/seatbelt.h"

/*
 * libSystem exports these, and browsers rest on them, but no header has them.
 */
#define FILTER_NONE 0
#define FILTER_GLOBAL_NAME 2
extern const int SANDBOX_CHECK_NO_REPORT;
int sandbox_init_with_parameters(const char *profile, uint64_t flags,
    const char *const parameters[], char **error);
int sandbox_check(pid_t, const char *operation, int filter, ...);

void
seatbelt_apply(const struct profile *p)
{
	char *error = NULL;

	if (sandbox_init_with_parameters(buf_str(&p->text), 0,
		strv_list(&p->parameters), &error) != 0)
		fatalx("Seatbelt refused the profile (%s), and Toyon does not "
		       "run unconfined; start Toyon from outside any other "
		       "sandbox, as they do not nest",
		    error != NULL ? error : "no reason given");
}

bool
seatbelt_binds(pid_t pid)
{
	return sandbox_check(pid, NULL, FILTER_NONE) == 1;
}

/* 0 if it is allowed, 1 if not, and -1 if there is no such process. */
static int
check_service(pid_t pid, const char *name)
{
	return sandbox_check(pid, "mach-lookup",
	    FILTER_GLOBAL_NAME | SANDBOX_CHECK_NO_REPORT, name);
}

bool
seatbelt_tells_apart(pid_t pid, const char *yes, const char *no)
{
	return check_service(pid, yes) == 0 && check_service(pid, no) == 1;
}

const char *
seatbelt_temp_folder(void)
{
	static char folder[PATH_MAX];
	const char *set = getenv("TMPDIR");

	if (set != NULL && *set == '/')
		return set;
	if (*folder == '\0' &&
	    confstr(_CS_DARWIN_USER_TEMP_DIR, folder, sizeof(folder)) == 0)
		fatal("cannot find a folder for temporary files; set TMPDIR");
	return folder;
}
