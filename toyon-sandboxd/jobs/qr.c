/* The job that draws a QR code, by becoming toyon-qr. */

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/terms/home.h"
#include "toyon-sandboxd/jobs/job.h"

/* The text is a secret, and any user can read a program's arguments. */
void
job_qr(const struct spec *spec, const struct strv *args)
{
	const char *program = home_program("toyon-qr");
	int text = file_in_memory(args->v[0], strlen(args->v[0]));
	const int fds[] = { text, -1, STDERR_FILENO, PROTO_FD };

	if (text != -1) {
		fd_arrange(fds, nitems(fds));
		execl(program, "toyon-qr", (char *)NULL);
	}
	job_fail("cannot run %s: %s", program, strerror(errno));
}
