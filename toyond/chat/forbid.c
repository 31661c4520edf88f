/* The commands that no mode allows. */

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "lib/path.h"
#include "lib/text.h"
#include "toyond/chat/forbid.h"
#include "toyond/chat/shell.h"

#define SHELLS_MAX 8

#define PUSH "only the user pushes; commit the work, and they will land it"
#define DELETE "only the user deletes branches"
#define WORKTREE "Toyon makes and removes worktrees, so git worktree is off"
#define PULL "only the user deals with pull requests, by landing the work"
#define TANGLED "it is nested too deeply to check; write it more simply"

typedef const char *const *words_t;

struct search {
	unsigned shells;
	const char *why;
};

/* Words that run the rest as a command, and their options that take a value. */
static const struct {
	const char *name;
	words_t valued;
} prefixes[] = {
	{ "!" },
	{ "{" },
	{ "if" },
	{ "then" },
	{ "elif" },
	{ "else" },
	{ "while" },
	{ "until" },
	{ "do" },
	{ "command" },
	{ "nohup" },
	{ "setsid" },
	{ "exec", ARGV("-a") },
	{ "time", ARGV("-f", "-o") },
	{ "env", ARGV("-u", "-C", "--unset", "--chdir") },
	{ "nice", ARGV("-n") },
	{ "stdbuf", ARGV("-i", "-o", "-e") },
	{ "sudo", ARGV("-u", "-g") },
	{ "timeout", ARGV("-s", "-k", "--signal", "--kill-after") },
	{ "xargs", ARGV("-I", "-L", "-P", "-a", "-d", "-n") },
};

static words_t
skip_options(words_t word, words_t valued)
{
	while (*word != NULL && **word == '-')
		word += text_is_among(*word, valued) && word[1] != NULL ? 2 : 1;
	return word;
}

/*
 * Whether the options hold this letter, alone or among others.  The value of
 * --sort may look like options, as -committerdate does.
 */
static bool
has_letter(words_t word, char letter)
{
	for (; *word != NULL && strcmp(*word, "--") != 0; word++)
		if (strcmp(*word, "--sort") == 0 && word[1] != NULL)
			word++;
		else if ((*word)[0] == '-' && (*word)[1] != '-' &&
		    strchr(*word, letter) != NULL)
			return true;
	return false;
}

static bool
any_starts(words_t word, const char *prefix)
{
	while (*word != NULL && !text_starts(*word, prefix))
		word++;
	return *word != NULL;
}

/* A variable's setting, or a duration as timeout takes one. */
static bool
is_filler(const char *word)
{
	return isdigit((unsigned char)*word) ||
	    word[strcspn(word, "=/")] == '=';
}

static words_t
find_program(words_t word)
{
	while (*word != NULL) {
		size_t i = 0;

		while (i < nitems(prefixes) &&
		    strcmp(prefixes[i].name, path_name(*word)) != 0)
			i++;
		if (i < nitems(prefixes))
			word = skip_options(word + 1, prefixes[i].valued);
		else if (strcmp(*word, "function") == 0 && word[1] != NULL)
			word += 2;
		else if (is_filler(*word))
			word++;
		else
			break;
	}
	return word;
}

static const char *
judge_git(words_t word)
{
	word = skip_options(word,
	    ARGV("-C", "-c", "--git-dir", "--work-tree", "--namespace",
		"--config-env"));

	if (text_is_among(*word, ARGV("push", "send-pack")) ||
	    (text_is_among(*word, ARGV("subtree", "lfs")) &&
		text_is_among("push", word)))
		return PUSH;
	if (text_is_among(*word, ARGV("worktree")))
		return WORKTREE;
	if (text_is_among(*word, ARGV("branch")) &&
	    (has_letter(word, 'd') || has_letter(word, 'D') ||
		any_starts(word, "--d")))
		return DELETE;
	if (text_is_among(*word, ARGV("update-ref")) && has_letter(word, 'd') &&
	    any_starts(word, "refs/heads/"))
		return DELETE;
	return NULL;
}

static shell_visit_fn judge;

static void
search_text(struct search *s, const char *text)
{
	if (++s->shells > SHELLS_MAX || !shell_commands(text, judge, s))
		s->why = TANGLED;
	s->shells--;
}

static void
search_joined(struct search *s, words_t word)
{
	struct strv words = { 0 };
	char *text;

	strv_extend(&words, word);
	search_text(s, text = strv_join(&words, " "));
	strv_free(&words);
	free(text);
}

static void
search_shell(struct search *s, words_t word)
{
	words_t script = skip_options(word, ARGV("-o", "-eo", "-euo"));

	if (*script != NULL && has_letter(word, 'c'))
		search_text(s, *script);
}

static void
judge(const struct strv *words, void *arg)
{
	words_t word = find_program(strv_list(words));
	struct search *s = arg;
	const char *program;

	if (*word == NULL || s->why != NULL)
		return;

	program = path_name(*word++);
	if (strcmp(program, "git") == 0)
		s->why = judge_git(word);
	else if (strcmp(program, "gh") == 0 &&
	    text_is_among(*skip_options(word, ARGV("-R", "--repo")),
		ARGV("pr")))
		s->why = PULL;
	else if (strcmp(program, "eval") == 0)
		search_joined(s, word);
	else if (text_is_among(program,
		     ARGV("sh", "bash", "dash", "ksh", "zsh")))
		search_shell(s, word);
}

const char *
forbid_command(const char *text)
{
	struct search search = { 0 };

	search_text(&search, text);
	return search.why;
}
