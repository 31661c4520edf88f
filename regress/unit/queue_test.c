/* Opening a chat: what the end of its transcript says, and no more. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "toyond/chat/queue.h"
#include "toyond/chat/transcript.h"

/* A hole: it takes no room, but to read it would take hours. */
#define HISTORY ((off_t)1 << 42)

static const char tail[] =
    "\n{\"seq\":4,\"type\":\"user\",\"text\":\"early\"}\n"
    "{\"seq\":5,\"type\":\"turn_start\",\"message\":3,\"queued\":1}\n"
    "{\"seq\":6,\"type\":\"user\",\"text\":\"late\"}\n"
    "damaged\n"
    "{\"seq\":7,\"type\":\"user\",\"text\":\"to";

static const char *
start_turn(void)
{
	return json_string_value(json_object_get(queue_start_turn(NULL),
	    "text"));
}

static void
finds_the_queue_without_reading_the_history(void **state)
{
	int fd = fd_memory_file();

	assert_int_equal(lseek(fd, HISTORY, SEEK_SET), HISTORY);
	assert_int_equal(file_write_fd(fd, tail, strlen(tail)), 0);

	assert_null(transcript_open(fd));
	queue_recover();
	assert_true(queue_in_turn());
	assert_int_equal(queue_waiting(), 2);

	assert_int_equal(lseek(fd, 0, SEEK_END),
	    HISTORY + (strrchr(tail, '\n') + 1 - tail));
	assert_int_equal(queue_add(json_pack("{ss}", "text", "new")), 7);

	queue_end_turn("interrupted", NULL);
	assert_string_equal(start_turn(), "early");
	queue_end_turn("end_turn", NULL);
	assert_string_equal(start_turn(), "late");
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(finds_the_queue_without_reading_the_history),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
