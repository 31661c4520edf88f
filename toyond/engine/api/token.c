/* The machine's token, and the file that holds it. */

#include <sys/stat.h>

#include <errno.h>
#include <fcntl.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/hex.h"
#include "lib/log.h"
#include "lib/terms/home.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/api/tickets.h"
#include "toyond/engine/api/token.h"

/* Kept, as the engine cannot open it once it is confined. */
static int file = -1;

static char token[TOKEN_LEN + 1];

void
token_tell_front(void)
{
	unsigned char hash[crypto_generichash_BYTES];
	struct msg m = msg_new(MSG_TOKEN_HASH, 0);

	crypto_generichash(hash, sizeof(hash), (unsigned char *)token,
	    TOKEN_LEN, NULL, 0);
	msg_put_bytes(&m, hash, sizeof(hash));
	client_tell_front(&m);
}

bool
token_is_in(const char *text)
{
	return strstr(text, token) != NULL;
}

bool
token_matches(const char *offered)
{
	return token[0] != '\0' && strlen(offered) == TOKEN_LEN &&
	    sodium_memcmp(offered, token, TOKEN_LEN) == 0;
}

enum step
token_reply(struct task *t)
{
	return client_reply(t, json_pack("{ss}", "token", token));
}

static bool
write_new(char text[TOKEN_LEN + 1])
{
	hex_random(text, TOKEN_LEN + 1);
	return pwrite(file, text, TOKEN_LEN, 0) == TOKEN_LEN &&
	    ftruncate(file, TOKEN_LEN) == 0;
}

/* What is not a token is replaced, so a crash while writing does no harm. */
void
token_load(void)
{
	char *path = home_path("token");

	file = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
	if (sodium_init() == -1)
		fatalx("cannot get random numbers");
	if (file == -1 || fchmod(file, 0600) == -1)
		fatal("cannot open %s", path);
	if ((read(file, token, TOKEN_LEN) != TOKEN_LEN ||
		strspn(token, "0123456789abcdef") != TOKEN_LEN) &&
	    !write_new(token))
		fatal("cannot write %s", path);

	free(path);
}

static enum step
replace(struct task *t)
{
	char fresh[TOKEN_LEN + 1];
	struct stat st;

	if (fstat(file, &st) == -1 || st.st_nlink == 0)
		return task_fail(t, 409,
		    "%s/token is not the file that the daemon opened; run "
		    "toyonctl restart, and try again",
		    home_dir());
	if (!write_new(fresh) || fsync(file) == -1)
		return task_fail(t, 500,
		    "cannot write %s/token: %s; mend that, and run toyonctl "
		    "restart",
		    home_dir(), strerror(errno));

	/* The reply goes first, or the front would drop this request too. */
	client_reply(t, json_object());
	strlcpy(token, fresh, sizeof(token));
	token_tell_front();
	tickets_revoke_all();
	log_info("the token was replaced");
	return STEP_END;
}

step_fn *const op_token_replace[] = { replace, NULL };
