/* Which running gits may hold a lock. */

#include <sys/wait.h>

#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/locks.h"

/* A shell by git's name says that it runs, and waits.  All are too old here. */
static bool
counts_when_old(const char *verb)
{
	char folder[] = "/tmp/locks.XXXXXX", *git, byte;
	int out[2], in[2];
	bool counts;
	pid_t pid;

	assert_non_null(mkdtemp(folder));
	git = xasprintf("%s/git", folder);
	assert_int_equal(symlink("/bin/sh", git) | pipe(out) | pipe(in), 0);
	if ((pid = fork()) == 0) {
		dup2(in[0], STDIN_FILENO);
		dup2(out[1], STDOUT_FILENO);
		execl(git, "sh", "-c", "echo; read line", verb, NULL);
		_exit(1);
	}
	close(out[1]);
	assert_int_equal(read(out[0], &byte, 1), 1);
	assert_true(locks_git_runs(0, INT64_MAX));
	counts = locks_git_runs(0, -1);

	kill(pid, SIGKILL);
	waitpid(pid, NULL, 0);
	unlink(git);
	rmdir(folder);
	free(git);
	return counts;
}

static void
an_old_commit_may_hold_one_but_no_old_pager(void **state)
{
#ifndef __linux__
	skip();
#endif
	assert_true(counts_when_old("commit"));
	assert_false(counts_when_old("log"));
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_old_commit_may_hold_one_but_no_old_pager)
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
