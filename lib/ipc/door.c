/* Starting a command through a door, from the outside. */

#include "lib/ipc/door.h"
#include "lib/fd.h"
#include "lib/xmalloc.h"

#define STOPPED "the sandbox stopped before the command began; try again"

struct msg
door_request(const struct door_run *run)
{
	struct msg m = msg_new(MSG_RUN, 0);

	msg_put_list(&m, run->argv);
	msg_put_list(&m, run->env);
	msg_put_str(&m, run->folder);
	msg_put_u32(&m, run->streams);
	msg_put_u32(&m, run->rows);
	msg_put_u32(&m, run->columns);
	return m;
}

static char *
receive_stream(int door, uint32_t number, int *stream)
{
	struct msg m;
	char *why = NULL;

	if (!msg_receive(door, &m))
		return xstrdup(STOPPED);

	if (m.type == MSG_FAILED)
		why = xstrdup(msg_get_str(&m));
	else if (m.type != MSG_STREAM || msg_get_u32(&m) != number ||
	    !msg_end(&m) || (*stream = msg_take_fd(&m)) == -1)
		why = xstrdup("the sandbox broke the protocol");
	msg_free(&m);
	return why;
}

char *
door_start(int door, const struct door_run *run, int streams[3])
{
	uint32_t count = run->streams == RUN_TERMINAL ? 1 : 3;
	struct msg m = door_request(run);
	char *why = NULL;

	streams[0] = streams[1] = streams[2] = -1;
	if (!msg_send(door, &m))
		return xstrdup(STOPPED);

	for (uint32_t i = 0; i < count && why == NULL; i++)
		why = receive_stream(door, i, &streams[i]);
	for (uint32_t i = 0; i < count && why != NULL; i++)
		fd_close(&streams[i]);
	return why;
}

int
door_wait(int door)
{
	struct msg m;
	int code;

	if (!msg_receive(door, &m))
		return -1;

	code = (int)msg_get_below(&m, 256);
	if (m.type != MSG_EXIT || !msg_end(&m))
		code = -1;
	msg_free(&m);
	return code;
}
