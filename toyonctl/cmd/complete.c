/*
 * complete: words for a shell's Tab key.  All follows from the table of
 * commands, a command's operands being read as the grammar that they look like.
 */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/file.h"
#include "lib/ipc/control.h"
#include "lib/terms/home.h"
#include "lib/terms/mode.h"
#include "lib/terms/rule.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyonctl/api.h"
#include "toyonctl/cmd.h"
#include "toyonctl/print.h"

#define FILES ":files"
#define OPERANDS_MAX 16

/* Bit n: the grammar so far can stand for the first n operands. */
typedef uint32_t places;

static const struct cmd *cmd;
static struct strv typed; /* the operands before the word being completed */
static const char *begun;

static void
offer(const char *word, const char *meaning)
{
	char *visible;

	if (!text_starts(word, begun))
		return;
	visible = text_visible(meaning, strlen(meaning), false);
	printf("%s%s%s\n", word, *visible != '\0' ? "\t" : "", visible);
	free(visible);
}

static void
offer_commands(void)
{
	for (const struct cmd_group *g = cmd_groups; g->title != NULL; g++)
		for (const struct cmd *const *c = g->cmds; *c != NULL; c++)
			offer((*c)->name, (*c)->summary);
}

static void
offer_worktree(const char *folder, const char *name)
{
	char *path = xasprintf("%s/%s", folder, name);
	char *id = xstrndup(name, strcspn(name, "."));
	json_t *record = json_load_file(path, 0, NULL);

	if (record != NULL && text_is_id(id) &&
	    (cmd != &cmd_restore ||
		strcmp(print_field(record, "phase"), "archived") == 0))
		offer(id, print_field(record, "title"));
	json_decref(record);
	free(id);
	free(path);
}

/* From the engine's records, as a key press must not start the daemon. */
static void
offer_worktrees(void)
{
	char *folder = home_path("state/worktrees");
	struct strv names = { 0 };

	file_list(folder, &names);
	STRV_FOREACH(name, &names)
		if (text_ends(name, ".json"))
			offer_worktree(folder, name);
	strv_free(&names);
	free(folder);
}

static void
offer_if_running(const char *collection, const char *meaning)
{
	json_t *all, *one;
	size_t i;

	if (control_daemon() == 0)
		return;
	all = api_json((struct request){ "GET", collection });
	json_array_foreach(all, i, one)
		if (text_is_id(print_field(one, "id")))
			offer(print_field(one, "id"),
			    print_field(one, meaning));
	json_decref(all);
}

/* After an ID, a path is one in the worktree, which a shell cannot list. */
static bool
is_file(const char *name)
{
	if (strcmp(name, "VALUE") == 0)
		return rule_kind_is_path(rule_kind_find(typed.v[0]));
	return strcmp(name, "FILE") == 0 ||
	    (strcmp(name, "PATH") == 0 && cmd != &cmd_cat && cmd != &cmd_save);
}

static void
offer_for(const char *name)
{
	if (strcmp(name, "ID") == 0)
		offer_worktrees();
	else if (strcmp(name, "COMMAND") == 0)
		offer_commands();
	else if (strcmp(name, "A") == 0)
		offer_if_running("agents", "name");
	else if (strcmp(name, "CARD") == 0)
		offer_if_running("cards", "kind");
	else if (is_file(name))
		puts(FILES);
}

/*
 * A name in capitals stands for anything; else it is words with bars between.
 */
static places
follow_word(const char *word, places from)
{
	bool anything = *word >= 'A' && *word <= 'Z' &&
	    strcmp(word, "KIND") != 0;
	struct strv choices = { 0 };
	places to = 0;

	if (strcmp(word, "KIND") == 0)
		for (enum rule_kind kind = 0; kind < RULE_KINDS; kind++)
			strv_add(&choices, rule_kind_name(kind));
	else
		strv_split(&choices, word, "|");
	for (size_t i = 0; i < typed.n; i++)
		if (from & 1U << i &&
		    (anything || strv_has(&choices, typed.v[i])))
			to |= 2U << i;

	if (from & 1U << typed.n)
		STRV_FOREACH(choice, &choices) {
			if (anything)
				offer_for(choice);
			else if (*choice != '-')
				offer(choice, "");
		}
	strv_free(&choices);
	return to;
}

/* Reads up to the bracket that closes this part, or to the end. */
static places
follow(const char **grammar, places from) /* NOLINT(misc-no-recursion) */
{
	places ends = 0, at = from;

	while (**grammar != '\0') {
		const char *next = (*grammar)++;
		char *word;

		if (*next == ']')
			break;
		if (*next == '[')
			at |= follow(grammar, at);
		else if (*next == '|') {
			ends |= at;
			at = from;
		} else if (*next != ' ') {
			*grammar = next + strcspn(next, " []");
			word = xstrndup(next, (size_t)(*grammar - next));
			at = follow_word(word, at);
			free(word);
		}
	}
	return ends | at;
}

static void
offer_options(void)
{
	for (enum opt opt = 0; opt < OPT_COUNT; opt++) {
		char *word = xasprintf("--%s", args_options[opt].name);

		if (cmd->options & 1ULL << opt)
			offer(word, args_options[opt].help);
		free(word);
	}
	offer("--help", "explain the command");
}

static void
offer_values(enum opt opt)
{
	if (opt == OPT_MODE)
		for (enum mode mode = 0; mode < MODE_COUNT; mode++)
			offer(mode_name(mode), "");
	else
		offer_for(args_options[opt].value);
}

/* The option that this word names, if the next word is its value. */
static enum opt
awaits_value(const char *word)
{
	for (enum opt opt = 0; opt < OPT_COUNT; opt++) {
		const struct opt_entry *o = &args_options[opt];

		if (cmd->options & 1ULL << opt && o->value != NULL &&
		    word[1] != '\0' &&
		    (word[1] == '-' ? strcmp(word + 2, o->name) == 0 :
				      word[1] == o->letter && word[2] == '\0'))
			return opt;
	}
	return OPT_COUNT;
}

static void
complete_arguments(char *const *words, size_t count)
{
	const char *grammar = cmd->operands != NULL ? cmd->operands : "";
	enum opt waiting = OPT_COUNT;

	for (size_t i = 0; i < count; i++)
		if (strcmp(words[i], "--") == 0 || typed.n == OPERANDS_MAX)
			return;
		else if (waiting != OPT_COUNT)
			waiting = OPT_COUNT;
		else if (*words[i] == '-')
			waiting = awaits_value(words[i]);
		else
			strv_add(&typed, words[i]);

	if (waiting != OPT_COUNT)
		offer_values(waiting);
	else if (*begun == '-')
		offer_options();
	else
		follow(&grammar, 1);
}

static int
run_complete(const struct args *args)
{
	char *const *words = args->operands.v;
	size_t before = args->operands.n - 1;

	begun = words[before];
	for (; before > 0 && strcmp(*words, "--json") == 0; before--)
		words++;

	if (before == 0 && *begun != '\0' && strpbrk(begun, "./~") != NULL)
		puts(FILES);
	else if (before == 0)
		offer_commands();
	else if ((cmd = cmd_find(*words)) != NULL)
		complete_arguments(words + 1, before - 1);
	return 0;
}

const struct cmd cmd_complete = {
	.name = "complete",
	.operands = "-- WORD...",
	.summary = "List what the last word could be, for a shell's Tab key",
	.min = 1,
	.max = SIZE_MAX,
	.run = run_complete,
};
