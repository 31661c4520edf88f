/*
 * Stopping the daemon when its folder has gone.  It could not be reached or
 * stopped, would hold the port against the next, and would make bits of a new
 * folder.
 */

#include <sys/stat.h>

#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "lib/log.h"
#include "lib/terms/home.h"
#include "toyon-sandboxd/homewatch.h"
#include "toyon-sandboxd/notify.h"

static char *lock;
static struct stat first;
static pid_t parent;

bool
homewatch_check(void)
{
	static bool gone;
	struct stat now;

	if (gone)
		return false;
	if (stat(lock, &now) == 0)
		gone = now.st_ino != first.st_ino;
	else
		gone = errno == ENOENT;

	if (gone) {
		log_warnx("%s has gone, so Toyon stops", lock);
		if (getppid() == parent)
			kill(parent, SIGTERM);
	}
	return !gone;
}

static void
changed(void *arg, const char *name, bool created)
{
	homewatch_check();
}

/* Without a watch, the next request finds it out. */
void
homewatch_init(void)
{
	parent = getppid();
	lock = home_path("daemon.lock");
	stat(lock, &first);
	notify_add(home_dir(), changed, &first);
}
