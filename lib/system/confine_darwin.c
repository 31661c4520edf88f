/* Confinement on macOS: one Seatbelt profile for files and calls alike. */

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "lib/log.h"
#include "lib/system/confine.h"
#include "lib/system/seatbelt.h"
#include "lib/terms/home.h"

static struct strv unveiled;
static unsigned level;

/* Seatbelt knows a file by its real path: /etc is /private/etc to it. */
void
confine_unveil(const char *path, const char *permissions)
{
	char *real = realpath(path, NULL);

	if (real == NULL && (errno == ENOENT || errno == ENOTDIR))
		return;
	if (real == NULL)
		fatal("cannot keep %s within reach", path);
	strv_extend(&unveiled, ARGV(real, permissions));
	free(real);
}

static void
enter(const char *promises)
{
	struct profile profile = profile_for_promises(promises, &unveiled);

	/* The time zone is read when it is first needed. */
	tzset();
	seatbelt_apply(&profile);
	profile_free(&profile);
	strv_free(&unveiled);
	level = 1;
}

void
confine_pledge(const char *promises)
{
	char *token = home_path("token");

	enter(promises);
	if (open(token, O_RDONLY | O_CLOEXEC) != -1)
		fatalx("Seatbelt does not confine this process, and Toyon does "
		       "not run unconfined; please report this");
	free(token);
}

/*
 * Memory files are made in the temp folder, and so is the cache of the program
 * that stands at /usr/bin/git.  Profiles do not nest, so the first one stands.
 */
void
confine_files(void)
{
	if (level != 0)
		return;
	confine_unveil(seatbelt_temp_folder(), "rwc");
	enter(NULL);
}

unsigned
confine_level(void)
{
	return level;
}
