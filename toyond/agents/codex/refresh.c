/* Taking turns to renew the login that all worktrees share. */

#include <sys/file.h>

#include <fcntl.h>
#include <signal.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/json.h"
#include "lib/xmalloc.h"
#include "toyond/agents/codex/refresh.h"

/* Codex renews a token some minutes before it runs out. */
#define MARGIN_S (10 * 60)

/* Less than the chat allows an agent for its first answer. */
#define PATIENCE_S 20

/* The middle part of a JSON web token, or NULL. */
static json_t *
claims_of(const char *token)
{
	const char *part = token != NULL ? strchr(token, '.') : NULL;
	unsigned char text[16 * KB];
	size_t len;

	if (part == NULL ||
	    sodium_base642bin(text, sizeof(text), part + 1,
		strcspn(part + 1, "."), NULL, &len, NULL,
		sodium_base64_VARIANT_URLSAFE_NO_PADDING) == -1)
		return NULL;
	return json_loadb((const char *)text, len, 0, NULL);
}

static bool
is_due(const char *folder)
{
	char *path = xasprintf("%s/auth.json", folder);
	struct buf text = { 0 };
	json_t *login, *claims, *end;
	bool due;

	login = file_read(path, &text, 1 * MB) == 0 ?
	    json_loads(buf_str(&text), 0, NULL) :
	    NULL;
	claims = claims_of(json_get_string(json_object_get(login, "tokens"),
	    "access_token"));
	end = json_object_get(claims, "exp");
	due = end != NULL && json_integer_value(end) < time(NULL) + MARGIN_S;

	json_decref(claims);
	json_decref(login);
	buf_free(&text);
	free(path);
	return due;
}

static void
interrupt(int number)
{
}

int
refresh_await_turn(const char *folder)
{
	int lock;

	if (!is_due(folder))
		return -1;

	sigaction(SIGALRM, &(struct sigaction){ .sa_handler = interrupt },
	    NULL);
	alarm(PATIENCE_S);
	lock = open(folder, O_RDONLY | O_CLOEXEC);
	if (flock(lock, LOCK_EX) == -1 || !is_due(folder))
		fd_close(&lock);
	alarm(0);
	return lock;
}
