/* The file that holds the machine's token. */

#include <sys/stat.h>

#include <fcntl.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/home.h"
#include "lib/log.h"
#include "toyond/engine/client.h"
#include "toyond/engine/token.h"

static bool
write_new(int fd, char token[TOKEN_LEN + 1])
{
	unsigned char random[TOKEN_LEN / 2];

	randombytes_buf(random, sizeof(random));
	sodium_bin2hex(token, TOKEN_LEN + 1, random, sizeof(random));
	return pwrite(fd, token, TOKEN_LEN, 0) == TOKEN_LEN &&
	    ftruncate(fd, TOKEN_LEN) == 0;
}

/* What is not a token is replaced, so a crash while writing does no harm. */
void
token_load(void)
{
	char *path = home_path("token"), token[TOKEN_LEN + 1] = "";
	int fd = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);

	if (sodium_init() == -1)
		fatalx("cannot get random numbers");
	if (fd == -1 || fchmod(fd, 0600) == -1)
		fatal("cannot open %s", path);
	if ((read(fd, token, TOKEN_LEN) != TOKEN_LEN ||
		strspn(token, "0123456789abcdef") != TOKEN_LEN) &&
	    !write_new(fd, token))
		fatal("cannot write %s", path);

	client_set_token(token);
	close(fd);
	free(path);
}
