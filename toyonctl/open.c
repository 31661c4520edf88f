/* Opening a project: open, which is also what toyonctl does by itself. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/log.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyonctl/api.h"
#include "toyonctl/cards.h"
#include "toyonctl/cmd.h"
#include "toyonctl/open.h"
#include "toyonctl/print.h"
#include "toyonctl/program.h"

static bool
exists(const char *path)
{
	return access(path, F_OK) == 0;
}

/* As git has it, a colon that comes before any slash makes a URL. */
static bool
is_url(const char *word)
{
	return word[strcspn(word, ":/")] == ':' && !exists(word);
}

bool
open_could_mean(const char *word)
{
	return strchr(word, '/') != NULL || is_url(word) || exists(word);
}

static void
cut_suffix(char *text, const char *suffix)
{
	while (text_ends(text, suffix))
		text[strlen(text) - strlen(suffix)] = '\0';
}

static char *
folder_for(const char *url)
{
	char *text = xstrdup(url), *folder;
	const char *name;

	cut_suffix(text, "/");
	cut_suffix(text, ".git");
	cut_suffix(text, "/");
	name = text + strlen(text);
	while (name > text && name[-1] != '/' && name[-1] != ':')
		name--;
	if (*name == '\0')
		fatalx("that URL names no repository; check it");

	folder = xasprintf("./%s", name);
	free(text);
	return folder;
}

/* The user's own git, at the user's terminal, has the credentials for it. */
static char *
clone_here(const char *url)
{
	const int streams[] = { STDIN_FILENO, STDERR_FILENO, STDERR_FILENO };
	char *folder = folder_for(url);

	if (exists(folder))
		fatalx("%s exists already; open it with toyonctl %s, or clone "
		       "from another folder",
		    folder, print_quoted(folder));
	if (program_run(ARGV("git", "clone", "--", url, folder), streams) != 0)
		fatalx("git could not clone that; check the URL and your "
		       "access "
		       "to it");
	return folder;
}

static void
show_opened(json_t *project)
{
	const char *path = print_field(project, "path");
	char *here = getcwd(NULL, 0), *quoted = print_quoted(path);

	if (json_is_object(json_object_get(project, "card")))
		cards_offer_settings(json_object_get(project, "card"));
	if (*print_field(project, "approved") != '\0') {
		cards_show_text(print_field(project, "approved"));
		puts("\nApproved, by --yes.\n");
	}
	print_line("Opened %s (%s).  Work lands on %s.",
	    print_field(project, "name"), path, print_field(project, "base"));
	puts("To give an agent a task in a worktree of its own:\n");
	if (here != NULL && strcmp(here, path) == 0)
		puts("  toyonctl new \"what to do\"");
	else
		print_line("  toyonctl new --project %s \"what to do\"",
		    quoted);
	free(quoted);
	free(here);
}

static int
run_open(const struct args *args)
{
	struct request request = { "POST", "projects" };
	const char *place = args_operand(args, 0);
	char *clone = place != NULL && is_url(place) ? clone_here(place) : NULL;

	api_set_path(&request, "path", clone != NULL ? clone : place);
	api_set_flag(&request, "approve", args->opt[OPT_YES] != NULL);
	api_set_flag(&request, "again", true);
	api_report(args, request, show_opened);
	free(clone);
	return 0;
}

const struct cmd cmd_open = {
	.name = "open",
	.operands = "[PATH | URL]",
	.summary = "Open a git repository as a project",
	.details =
	    "PATH is any folder in it, by default the current one.  A URL "
	    "is first cloned\ninto the current folder.",
	.options = WITH(YES) | WITH(NO_BROWSER) | WITH(JSON),
	.max = 1,
	.run = run_open,
};
