/* Which wall a failed command's output points to. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

#include "lib/text.h"
#include "toyond/engine/walls/blame.h"

static void
each_wall_has_its_advice(void **state)
{
	static const struct {
		const char *output;
		const char *advice; /* how it ends, or NULL for none */
	} rows[] = {
		{ "Error: EROFS: read-only file system, open '/opt/x'",
		    "allow write /opt/x" },
		{ "/bin/sh: 1: cannot create /etc/y: Read-only file system",
		    "allow write /etc/y" },
		{ "EROFS: /opt/x\r", "allow write /opt/x" },
		{ "EROFS: /a\302\233/b", "allow write '/a\302\233/b'" },
		{ "ENOENT: no such file, open '/home/u/key.pem'",
		    "allow read /home/u/key.pem" },
		{ "on socket \"/run/postgresql/.s.PGSQL.5432\" failed",
		    "allow socket /run/postgresql/.s.PGSQL.5432" },
		{ "connect ENOENT /run/redis/redis.sock",
		    "allow socket /run/redis/redis.sock" },
		{ "Cannot connect to the Docker daemon at "
		  "unix:///run/docker.sock",
		    "toyon.json(5)." },
		{ "EROFS: mkdir '/home/u/app/out'", "a path in the worktree." },
		{ "Cannot find module "
		  "'/home/u/.toyon/worktrees/a/files/x.js'" },
		{ "ENOENT: no such file, open '/etc/absent'" },
		{ "SyntaxError in /home/u/x.js" },
		{ "" },
	};

	for (size_t i = 0; i < nitems(rows); i++) {
		struct buf advice = { 0 };

		/* What was said once is not said again. */
		blame_output(&advice, rows[i].output, "/home/u",
		    "/home/u/.toyon", "/home/u/app");
		blame_output(&advice, rows[i].output, "/home/u",
		    "/home/u/.toyon", "/home/u/app");
		if (rows[i].advice == NULL ?
			advice.len > 0 :
			!text_ends(buf_str(&advice), rows[i].advice) ||
			    strchr(advice.data + 1, '\n') != NULL)
			fail_msg("%s: %s", rows[i].output, buf_str(&advice));
		buf_free(&advice);
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_wall_has_its_advice),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
