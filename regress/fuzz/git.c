/*
 * A job, with a script in place of git.  The first line is the job's name and
 * arguments.  Each piece after it, up to a line "~~", is a line with one of
 * git's arguments and then the output for the next command that has it; with !
 * before the argument, that command fails.  Any other gets the usual.
 */

#include <sys/socket.h>

#include <unistd.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "regress/fuzz/fuzz.h"
#include "toyon-sandboxd/jobs/command.h"
#include "toyon-sandboxd/jobs/job.h"

#define ID "1111111111111111111111111111111111111111\n"
#define ID_LEN 40
#define COMMANDS_MAX 200
#define PIECES_MAX 32

int __wrap_command_run(struct command *);
struct running *__wrap_command_start(struct command *);
int __wrap_command_finish(struct running *);

static struct piece {
	const char *word; /* NULL once it is used */
	bool fails;
	struct bytes output;
} pieces[PIECES_MAX];

static bool
has(const struct command *c, const char *const *words)
{
	for (; *words != NULL; words++)
		for (const char *const *arg = c->argv; *arg != NULL; arg++)
			if (strcmp(*arg, *words) == 0)
				return true;
	return false;
}

static struct piece
piece_for(const struct command *c)
{
	const char *const *last = c->argv;

	for (struct piece *p = pieces; p < pieces + PIECES_MAX; p++)
		if (has(c, ARGV(p->word))) {
			struct piece found = *p;

			p->word = NULL;
			return found;
		}
	while (last[1] != NULL)
		last++;
	if (text_ends(*last, "^{commit}") && strcspn(*last, "^") == ID_LEN)
		return (struct piece){ .output = { *last, ID_LEN } };
	if (has(c, ARGV("pack-objects")))
		return (struct piece){ .output = {
					   "PACK\0\0\0\2\0\0\0\1", 12 } };
	if (has(c,
		ARGV("rev-parse", "hash-object", "write-tree", "commit-tree",
		    "merge-base", "mktree")))
		return (struct piece){ .output = { ID, strlen(ID) } };
	if (has(c, ARGV("symbolic-ref")))
		return (struct piece){ .output = { "refs/heads/one\n", 15 } };
	return (struct piece){ .output = { "" } };
}

/* What a git inside the walls says must never become an option outside. */
int
__wrap_command_run(struct command *c)
{
	static unsigned count;
	struct piece p = piece_for(c);

	/* To the usual answers every name is taken, so a search never ends. */
	if (++count > COMMANDS_MAX)
		job_fail("the script is over");

	for (const char *const *arg = c->argv; !c->inside && *arg != NULL;
	     arg++)
		ENSURE(strncmp(*arg, "--evil", strlen("--evil")) != 0);
	if (!c->inside && memmem(p.output.at, p.output.len, "--evil", 6))
		p.output.len = 0;

	if (c->output_fd != 0)
		file_write_fd(c->output_fd, p.output.at, p.output.len);
	else if (c->on_output != NULL)
		c->on_output(p.output.at, p.output.len);
	else if (p.output.len > 0)
		buf_add(&c->out, p.output.at, p.output.len);
	return p.fails;
}

struct running *
__wrap_command_start(struct command *c)
{
	return (struct running *)c;
}

int
__wrap_command_finish(struct running *r)
{
	return __wrap_command_run((struct command *)r);
}

static void
read_pieces(struct bytes input)
{
	for (size_t i = 0; i < PIECES_MAX && input.len > 0; i++) {
		struct bytes word = fuzz_cut_bytes(&input, "\n");

		pieces[i].fails = word.len > 0 && *word.at == '!';
		pieces[i].word = xstrndup(word.at + pieces[i].fails,
		    word.len - pieces[i].fails);
		pieces[i].output = fuzz_cut_bytes(&input, "\n~~\n");
	}
}

/* Whatever the job asks of the dispatcher, it hears that that is done. */
static void
play_dispatcher(void)
{
	struct msg_head done[16] = { 0 };
	int pair[2];

	closefrom(PROTO_FD);
	ENSURE(fd_socketpair(pair) == 0 && pair[0] == PROTO_FD);
	for (size_t i = 0; i < nitems(done); i++)
		done[i].type = MSG_DONE;
	ENSURE(write(pair[1], done, sizeof(done)) > 0 &&
	    fd_nonblock(pair[0]) == 0);
}

FUZZ_FORKED(git)
{
	const char *const *lines = ARGV("changes range a..b 0 50",
	    "changes work - 0 50", "hunks range a..b 0 50 0 -", "commits 0 50",
	    "files a 0 50", "grep a", "sync", "commit Message", "rescue",
	    "remove 0", "checkpoint 1", "checkpoints", "hooks", "shelve",
	    "settings");
	struct spec spec = { "one", "app", home_path("app"),
		home_path("app/.git"), "one", "main" };
	struct bytes input = { data, len };
	const char *name = xstrndup(data, fuzz_cut_bytes(&input, "\n").len);
	struct strv words = { 0 };

	while (*lines != NULL && strcmp(*lines, name) != 0)
		lines++;
	fuzz_may_exit = true;
	if (*lines == NULL)
		return;

	for (const char *const *folder = ARGV("app/.git/worktrees/toyon-one",
		 "app/.git/objects/pack", "worktrees/one/files",
		 "worktrees/one/git/objects", "worktrees/one/etc",
		 "worktrees/one/tmp", "worktrees/one/empty");
	     *folder != NULL; folder++)
		ENSURE(file_mkdirs(home_path("%s", *folder)) == 0);
	read_pieces(input);
	play_dispatcher();
	strv_split(&words, name, " ");
	job_find(words.v[0])
	    ->run(&spec, &(struct strv){ words.v + 1, words.n - 1 });
}
