/* The command line. */

#include <stdlib.h>
#include <string.h>

#include "lib/buf.h"
#include "lib/log.h"
#include "lib/spelling.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyonctl/cmd.h"
#include "toyonctl/place.h"

/* clang-format off */
const struct opt_entry args_options[OPT_COUNT] = {
	[OPT_PROJECT] =	 { "project", 0, "PATH",
			   "the project, if not the current folder's" },
	[OPT_WORKTREE] = { "worktree", 0, "ID", "one worktree only" },
	[OPT_AGENT] =	 { "agent", 0, "A", "one that toyonctl agents lists" },
	[OPT_MODE] =	 { "mode", 0, "M", "the permission mode" },
	[OPT_MODEL] =	 { "model", 0, "M", "the model, as the agent names it" },
	[OPT_EFFORT] =	 { "effort", 0, "E", "how hard the model thinks" },
	[OPT_START] =	 { "start", 0, NULL,
			   "start the agent, to learn what it offers" },
	[OPT_ATTACH] =	 { "attach", 0, "FILE",
			   "send a picture or file too; can be repeated" },
	[OPT_STEER] =	 { "steer", 0, NULL,
			   "give it to the agent during its turn" },
	[OPT_TITLE] =	 { "title", 0, "T", "what to call the worktree" },
	[OPT_VARIANTS] = { "variants", 0, "N",
			   "make N worktrees with the same task" },
	[OPT_FROM] =	 { "from", 0, "BRANCH", "start with that branch's commits" },
	[OPT_CARRY] =	 { "carry", 0, NULL,
			   "copy in the main checkout's uncommitted work" },
	[OPT_TURN] =	 { "turn", 0, "N", "only what turn N changed" },
	[OPT_OF] =	 { "of", 0, "SHA", "only what that commit changed" },
	[OPT_YES] =	 { "yes", 'y', NULL, "ask no questions" },
	[OPT_NO_BROWSER] = { "no-browser", 0, NULL, "open no browser" },
	[OPT_ALL] =	 { "all", 'a', NULL, "leave none out" },
	[OPT_AS_AGENT] = { "as-agent", 0, NULL,
			   "run behind exactly the agent's walls" },
	[OPT_NOW] =	 { "now", 0, NULL, "without waiting for setup" },
	[OPT_FOLLOW] =	 { "follow", 'f', NULL, "go on as more is written" },
	[OPT_LINES] =	 { "lines", 'n', "N", "show the last N lines" },
	[OPT_MESSAGE] =	 { "message", 'm', "TEXT",
			   "the message for what is not yet committed" },
	[OPT_COMMIT] =	 { "commit", 0, "SHA",
			   "refuse if the work is no longer this commit" },
	[OPT_FIX] =	 { "fix", 0, NULL, "hand what goes wrong to the agent" },
	[OPT_ARCHIVE_REST] = { "archive-rest", 0, NULL,
			   "then archive its other variants" },
	[OPT_FORCE] =	 { "force", 0, NULL,
			   "even if it holds work that has not landed" },
	[OPT_TRUST] =	 { "trust", 0, NULL,
			   "with the main checkout and tokens, after an agent" },
	[OPT_KEY] =	 { "key", 0, NULL, "store an API key, from standard input" },
	[OPT_GATEWAY] =	 { "gateway", 0, NULL,
			   "store a gateway's URL and its key, a line each" },
	[OPT_PORTS] =	 { "ports", 0, NULL,
			   "previews on ports 10001 to 10008, not subdomains" },
	[OPT_TAILSCALE] = { "tailscale", 0, NULL, "use tailscale serve" },
	[OPT_SECRETS] =	 { "secrets", 0, "X,Y",
			   "copy these variables of yours to the machine" },
	[OPT_JSON] =	 { "json", 0, NULL, "report in JSON" },
};
/* clang-format on */

static bool
takes(const struct cmd *cmd, enum opt opt)
{
	return (cmd->options & 1ULL << opt) != 0;
}

char *
args_synopsis(const struct cmd *cmd)
{
	struct buf line = { 0 };

	buf_addf(&line, "toyonctl %s", cmd->name);
	for (enum opt opt = 0; opt < OPT_COUNT; opt++) {
		const struct opt_entry *o = &args_options[opt];

		if (!takes(cmd, opt))
			continue;
		buf_addf(&line, " [--%s", o->name);
		if (o->value != NULL)
			buf_addf(&line, " %s", o->value);
		buf_adds(&line, "]");
	}
	if (cmd->operands != NULL)
		buf_addf(&line, " %s", cmd->operands);
	return buf_take(&line);
}

void
args_refuse(const struct args *args, const char *format, ...)
{
	char *why, *synopsis = args_synopsis(args->cmd);

	XFORMAT(&why, format);
	log_warnx("%s\nusage: %s", why, synopsis);
	free(synopsis);
	free(why);
	exit(EXIT_USAGE);
}

void
args_refuse_command(const char *word)
{
	const struct cmd *near = cmd_nearest(word);

	if (near != NULL)
		log_warnx("unknown command \"%s\"; did you mean \"%s\"?", word,
		    near->name);
	else
		log_warnx("unknown command \"%s\"; toyonctl help lists them",
		    word);
	exit(EXIT_USAGE);
}

/* A message such as "- fix this" or "--force is broken" is no option. */
static bool
is_option(const char *word)
{
	if (word[0] != '-' || word[1] == '\0')
		return false;
	if (word[1] != '-')
		return word[1] != ' ';
	return strcspn(word, "=") <= strcspn(word, " \n");
}

static bool
asks_for_help(const char *word)
{
	return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static enum opt
long_option(const struct args *args, const char *word)
{
	char *name = xstrndup(word + 2, strcspn(word + 2, "="));
	const char *near = NULL;

	for (enum opt opt = 0; opt < OPT_COUNT; opt++) {
		size_t slips = spelling_slips(name, args_options[opt].name);

		if (takes(args->cmd, opt) && slips == 0) {
			free(name);
			return opt;
		}
		if (takes(args->cmd, opt) && slips <= spelling_tolerance(name))
			near = args_options[opt].name;
	}
	if (near != NULL)
		args_refuse(args, "unknown option --%s; did you mean --%s?",
		    name, near);
	args_refuse(args, "%s has no option --%s", args->cmd->name, name);
}

/* These three return how many of the words after the first they used. */
static size_t
set_option(struct args *args, enum opt opt, const char *attached,
    char *const *words)
{
	const struct opt_entry *o = &args_options[opt];

	if (o->value == NULL && attached != NULL)
		args_refuse(args, "--%s takes no value", o->name);
	if (o->value == NULL) {
		args->opt[opt] = "";
		return 0;
	}

	args->opt[opt] = attached != NULL ? attached : words[1];
	if (args->opt[opt] == NULL || *args->opt[opt] == '\0')
		args_refuse(args, "--%s needs a value", o->name);
	if (opt == OPT_ATTACH)
		strv_add(&args->attached, args->opt[opt]);
	return attached == NULL;
}

static size_t
parse_long(struct args *args, char *const *words)
{
	const char *equals = strchr(words[0], '=');

	return set_option(args, long_option(args, words[0]),
	    equals != NULL ? equals + 1 : NULL, words);
}

static size_t
parse_letters(struct args *args, char *const *words)
{
	for (const char *at = words[0] + 1; *at != '\0'; at++) {
		enum opt opt = 0;

		while (opt < OPT_COUNT &&
		    (args_options[opt].letter != *at || !takes(args->cmd, opt)))
			opt++;
		if (opt == OPT_COUNT)
			args_refuse(args, "%s has no option -%c",
			    args->cmd->name, *at);
		if (args_options[opt].value != NULL)
			return set_option(args, opt,
			    at[1] != '\0' ? at + 1 : NULL, words);
		set_option(args, opt, NULL, words);
	}
	return 0;
}

/* Sets the command.  Returns the word that names it, or NULL if none does. */
static char *const *
choose_command(struct args *args, char *const *words)
{
	char *const *first = words;

	while (*first != NULL && strcmp(*first, "--json") == 0)
		first++;

	if (*first == NULL)
		args->cmd = &cmd_open;
	else if (asks_for_help(*first))
		args->cmd = &cmd_help;
	else if (strcmp(*first, "--version") == 0)
		args->cmd = &cmd_version;
	else if ((args->cmd = cmd_find(*first)) == NULL) {
		if (!is_option(*first) && !place_could_be(*first))
			args_refuse_command(*first);
		args->cmd = &cmd_open;
		return NULL;
	}
	return first;
}

static void
count_operands(const struct args *args)
{
	const struct cmd *cmd = args->cmd;

	if (args->operands.n < cmd->min)
		args_refuse(args, "%s needs %s", cmd->name, cmd->operands);
	if (args->operands.n > cmd->max)
		args_refuse(args, "unexpected \"%s\"%s",
		    args->operands.v[cmd->max],
		    cmd->max > 0 && text_ends(cmd->operands, "[TEXT]") ?
			"; put the text in quotes" :
			"");
}

void
args_parse(struct args *args, char *const *words)
{
	char *const *name = choose_command(args, words);
	bool options_over = false;

	for (; *words != NULL && !args->help; words++) {
		if (words == name)
			continue;

		if (options_over || !is_option(*words))
			strv_add(&args->operands, *words);
		else if (strcmp(*words, "--") == 0)
			options_over = true;
		else if (asks_for_help(*words))
			args->help = true;
		else if (text_starts(*words, "--"))
			words += parse_long(args, words);
		else
			words += parse_letters(args, words);

		if (args->cmd->takes_rest && args->operands.n == args->cmd->min)
			options_over = true;
	}

	args->json = args->opt[OPT_JSON] != NULL;
	if (!args->help)
		count_operands(args);
}

const char *
args_operand(const struct args *args, size_t index)
{
	return index < args->operands.n ? args->operands.v[index] : NULL;
}

long
args_number(const struct args *args, enum opt opt, long least, long most,
    long usual)
{
	const char *wrong;
	long number;

	if (args->opt[opt] == NULL)
		return usual;

	number = (long)strtonum(args->opt[opt], least, most, &wrong);
	if (wrong != NULL)
		args_refuse(args, "--%s takes a number from %ld to %ld",
		    args_options[opt].name, least, most);
	return number;
}
