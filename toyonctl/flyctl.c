/* Running flyctl, as the user and with the user's own login to Fly. */

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/log.h"
#include "lib/system/process.h"
#include "toyonctl/flyctl.h"
#include "toyonctl/print.h"
#include "toyonctl/program.h"

static const char *step, *step_remedy;

void
flyctl_step(const char *what, const char *remedy)
{
	step = what;
	step_remedy = remedy;
}

static _Noreturn void
fail(const char *why)
{
	fatalx("cannot %s: %s; %s", step, why, step_remedy);
}

/* With out, the output is kept there. */
static void
run(const char *const *args, int input, struct buf *out)
{
	const int streams[] = { input, STDERR_FILENO, STDERR_FILENO };
	struct strv argv = { 0 };
	int code;

	strv_add(&argv, "flyctl");
	strv_extend(&argv, args);
	code = out != NULL ? program_read(strv_list(&argv), out) :
			     program_run(strv_list(&argv), streams);
	strv_free(&argv);

	if (code == EXIT_NOT_FOUND)
		fatalx("deploying needs flyctl; install it as "
		       "https://fly.io/docs/flyctl/install/ says");
	if (code != 0)
		fail("flyctl failed");
}

void
flyctl_run(const char *const *args)
{
	run(args, STDIN_FILENO, NULL);
}

void
flyctl_feed(const char *const *args, const struct buf *input)
{
	int ends[2];

	/* With nobody reading yet, a write that does not fit must not wait. */
	if (fd_pipe(ends) == -1 || fd_nonblock(ends[1]) == -1 ||
	    write(ends[1], input->data, input->len) != (ssize_t)input->len)
		fatalx("cannot %s: there is too much to hand to flyctl", step);
	fd_close(&ends[1]);
	run(args, ends[0], NULL);
	fd_close(&ends[0]);
}

char *
flyctl_read(const char *const *args)
{
	struct buf out = { 0 };

	run(args, -1, &out);
	return buf_take(&out);
}

json_t *
flyctl_list(const char *const *args)
{
	char *text = flyctl_read(args);
	json_t *list = json_loads(text, JSON_DECODE_ANY, NULL);

	/* Go writes an empty list as null. */
	if (!json_is_array(list) && !json_is_null(list))
		fail("flyctl's answer is not a list, so it may need upgrading");
	free(text);
	return list;
}

json_t *
flyctl_pick(const json_t *list, const char *key, const char *value)
{
	json_t *one;
	size_t i;

	json_array_foreach(list, i, one)
		if (strcmp(print_field(one, key), value) == 0)
			return one;
	return NULL;
}
