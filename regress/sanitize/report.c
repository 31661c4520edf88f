/* Linked into each sanitized program: its options, and where reports go. */

#include <sys/prctl.h>

#include <sanitizer/allocator_interface.h>
#include <sanitizer/asan_interface.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/ipc/msg.h"
#include "regress/sanitize/channel.h"

const char *__ubsan_default_options(void);
void __sanitizer_on_print(const char *);
void __real_process_reset_signals(void);
void __wrap_process_reset_signals(void);
size_t __wrap_process_heap(void);
enum msg_io __real_msg_read(int, struct msg *);
enum msg_io __wrap_msg_read(int, struct msg *);

/*
 * Finding leaks needs ptrace and /proc, and naming functions needs another
 * program.  A confined process has none of those.
 */
const char *
__asan_default_options(void)
{
	return "detect_leaks=0:symbolize=0:print_legend=0:quarantine_size_mb="
	       "32";
}

const char *
__ubsan_default_options(void)
{
	return "print_stacktrace=1:symbolize=0";
}

/* It runs inside a report, so it calls nothing that a sanitizer watches. */
__attribute__((no_sanitize("address", "undefined"))) void
__sanitizer_on_print(const char *text)
{
	while (*text != '\0') {
		long words[CHANNEL_WORDS];

		for (size_t i = 0; i < sizeof(words); i++)
			((char *)words)[i] = *text != '\0' ? *text++ : '\0';
		syscall(CHANNEL_CALL, CHANNEL_MARK, words[0], words[1],
		    words[2], words[3], words[4]);
	}
}

/* libc's own heap is empty. */
size_t
__wrap_process_heap(void)
{
	return __sanitizer_get_current_allocated_bytes();
}

static struct sigaction reporter;

/* A sandbox's process 1 must go on ignoring what is only sent to it. */
static void
report_fault(int signal, siginfo_t *info, void *context)
{
	if (info->si_code > 0 || getpid() != 1)
		reporter.sa_sigaction(signal, info, context);
}

/* A job or a worker would otherwise die of a wild pointer with no report. */
void
__wrap_process_reset_signals(void)
{
	const struct sigaction ours = { .sa_sigaction = report_fault,
		.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART };

	if (reporter.sa_sigaction == NULL)
		sigaction(SIGSEGV, NULL, &reporter);
	__real_process_reset_signals();
	sigaction(SIGSEGV, &ours, NULL);
}

/*
 * For planted.mjs: a message with "fault in NAME" causes one in that process.
 */
enum msg_io
__wrap_msg_read(int sock, struct msg *m)
{
	enum msg_io result = __real_msg_read(sock, m);
	char cue[32] = "fault in ";

	if (result != MSG_IO_DONE || m->body.len == 0 ||
	    prctl(PR_GET_NAME, cue + strlen(cue)) == -1)
		return result;
	if (memmem(m->body.data, m->body.len, cue, strlen(cue)) != NULL)
		m->body.data[m->body.size] = '!';
	return result;
}
