/* The file that holds the machine's token. */

#include <sys/stat.h>

#include <errno.h>
#include <fcntl.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/log.h"
#include "lib/terms/home.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/api/tickets.h"
#include "toyond/engine/api/token.h"

/* Kept, as the engine cannot open it once it is confined. */
static int file = -1;

static bool
write_new(char token[TOKEN_LEN + 1])
{
	unsigned char random[TOKEN_LEN / 2];

	randombytes_buf(random, sizeof(random));
	sodium_bin2hex(token, TOKEN_LEN + 1, random, sizeof(random));
	return pwrite(file, token, TOKEN_LEN, 0) == TOKEN_LEN &&
	    ftruncate(file, TOKEN_LEN) == 0;
}

/* What is not a token is replaced, so a crash while writing does no harm. */
void
token_load(void)
{
	char *path = home_path("token"), token[TOKEN_LEN + 1] = "";

	file = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
	if (sodium_init() == -1)
		fatalx("cannot get random numbers");
	if (file == -1 || fchmod(file, 0600) == -1)
		fatal("cannot open %s", path);
	if ((read(file, token, TOKEN_LEN) != TOKEN_LEN ||
		strspn(token, "0123456789abcdef") != TOKEN_LEN) &&
	    !write_new(token))
		fatal("cannot write %s", path);

	client_set_token(token);
	free(path);
}

static enum step
replace(struct task *t)
{
	char token[TOKEN_LEN + 1];
	struct stat st;

	if (fstat(file, &st) == -1 || st.st_nlink == 0)
		return task_fail(t, 409,
		    "%s/token is not the file that the daemon opened; run "
		    "toyonctl restart, and try again",
		    home_dir());
	if (!write_new(token) || fsync(file) == -1)
		return task_fail(t, 500,
		    "cannot write %s/token: %s; mend that, and run toyonctl "
		    "restart",
		    home_dir(), strerror(errno));

	/* The reply goes first, or the front would drop this request too. */
	client_reply(t, json_object());
	client_set_token(token);
	tickets_revoke_all();
	log_info("the token was replaced");
	return STEP_END;
}

step_fn *const op_token_replace[] = { replace, NULL };
