/* libFuzzer's way into the targets. */

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <err.h>
#include <sanitizer/lsan_interface.h>
#include <signal.h>
#include <sodium.h>
#include <stdio.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/json.h"
#include "lib/system/confine.h"
#include "lib/terms/home.h"
#include "lib/xmalloc.h"
#include "regress/fuzz/fuzz.h"

/* A search for leaks takes as long as many inputs do. */
#define LEAK_SEARCH_EVERY 32

void __real_confine_files(void);
int LLVMFuzzerInitialize(int *, char ***);
int LLVMFuzzerTestOneInput(const uint8_t *, size_t);

/* Where the compiler has the program count the edges that it takes. */
extern char __start___sancov_cntrs[], __stop___sancov_cntrs[];

bool fuzz_may_exit;

static fuzz_fn *target;
static bool is_forked;
static uint64_t *child_counters;

/* What the product logs, which is shown only with a finding. */
static char logged[4 * KB];

void
fuzz_register(const char *name, fuzz_fn *function, bool forked)
{
	const char *wanted = getenv("FUZZ_TARGET");

	if (wanted != NULL && strcmp(wanted, name) == 0) {
		target = function;
		is_forked = forked;
	}
}

void
fuzz_fail(const char *file, int line, const char *claim)
{
	dprintf(STDERR_FILENO, "%s%s:%d: untrue: %s\n", logged, file, line,
	    claim);
	abort();
}

static size_t
counters_size(void)
{
	return (size_t)(__stop___sancov_cntrs - __start___sancov_cntrs);
}

/* The product's own walls are not up, so these keep it to the test's files. */
int
LLVMFuzzerInitialize(int *argc, char ***argv)
{
	if (target == NULL || getenv("REGRESS_ISOLATED") == NULL)
		errx(2, "run the fuzzers with make fuzz, which isolates them");

	confine_unveil("/", "rx");
	confine_unveil("/dev/null", "rw");
	confine_unveil(getenv("TMPDIR"), "rwc");
	confine_unveil(".", "rwc");
	__real_confine_files();

	signal(SIGPIPE, SIG_IGN);
	json_object_seed(1);
	home_dir();
	child_counters = mmap(NULL, counters_size(), PROT_READ | PROT_WRITE,
	    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	ENSURE(sodium_init() != -1 && child_counters != MAP_FAILED);
	return 0;
}

static void
child_ends(void)
{
	ENSURE(fuzz_may_exit);
	memcpy(child_counters, __start___sancov_cntrs, counters_size());
	_exit(0);
}

static _Noreturn void
be_child(char *data, size_t len)
{
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	ENSURE((stderr = fmemopen(logged, sizeof(logged) - 1, "w")) != NULL);
	setbuf(stderr, NULL);
	atexit(child_ends);

	target(data, len);
	if (!fuzz_may_exit && len % LEAK_SEARCH_EVERY == 0)
		ENSURE(__lsan_do_recoverable_leak_check() == 0);
	fuzz_may_exit = true;
	exit(0);
}

static void
run_forked(char *data, size_t len)
{
	int status;
	pid_t pid;

	ENSURE(file_remove_tree(home_dir()) == 0 &&
	    file_mkdirs(home_dir()) == 0 && (pid = fork()) != -1);
	if (pid == 0)
		be_child(data, len);

	/* libFuzzer's timer interrupts the wait. */
	while (waitpid(pid, &status, 0) != pid)
		continue;
	if (status != 0)
		_exit(1);
	memcpy(__start___sancov_cntrs, child_counters, counters_size());
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t len)
{
	char *copy = xcalloc(len + 1, 1);

	memcpy(copy, data, len);
	(is_forked ? run_forked : target)(copy, len);
	free(copy);
	return 0;
}
