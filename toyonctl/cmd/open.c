/* open: Toyon's page.  This is also what toyonctl does by itself. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/path.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyonctl/api.h"
#include "toyonctl/browser.h"
#include "toyonctl/cards.h"
#include "toyonctl/cmd.h"
#include "toyonctl/place.h"
#include "toyonctl/print.h"

static bool
is_in_repository(void)
{
	char *folder = getcwd(NULL, 0);
	bool found = false;

	while (folder != NULL && !found) {
		char *git = xasprintf("%s/.git", folder);
		char *up = strcmp(folder, "/") != 0 ? path_parent(folder) :
						      NULL;

		found = access(git, F_OK) == 0;
		free(git);
		free(folder);
		folder = up;
	}
	free(folder);
	return found;
}

static void
show_opened(json_t *project)
{
	const char *path = print_field(project, "path");
	char *here = getcwd(NULL, 0), *quoted = text_quoted(path);

	if (json_is_object(json_object_get(project, "card")))
		cards_offer_settings(json_object_get(project, "card"));
	if (*print_field(project, "approved") != '\0') {
		cards_show_text(print_field(project, "approved"));
		puts("\nApproved, by --yes.\n");
	}
	print_line("Opened %s (%s).  Work lands on %s.",
	    print_field(project, "name"), path, print_field(project, "base"));
	puts("To give an agent a task from the terminal:\n");
	if (here != NULL && strcmp(here, path) == 0)
		puts("  toyonctl new \"what to do\"");
	else
		print_line("  toyonctl new --project %s \"what to do\"",
		    quoted);
	putchar('\n');
	free(quoted);
	free(here);
}

static json_t *
open_project(const struct args *args, const char *place)
{
	struct request request = { "POST", "projects" };
	json_t *project;

	if (place != NULL && place_is_url(place)) {
		api_set(&request, "url", place);
		api_set_path(&request, "into", NULL);
	} else
		api_set_path(&request, "path", place);
	api_set_flag(&request, "approve", args->opt[OPT_YES] != NULL);
	api_set_flag(&request, "again", true);

	project = api_json(request);
	if (!args->json)
		show_opened(project);
	return project;
}

/* NULL if the word starts no one worktree's id: it is then a mistaken path. */
static json_t *
find_worktree(const char *word)
{
	struct request request = { "GET", "worktrees" };
	json_t *all, *one, *found = NULL;
	size_t i, matches = 0;

	api_set_flag(&request, "all", true);
	all = api_json(request);
	json_array_foreach(all, i, one)
		if (text_starts(print_field(one, "id"), word)) {
			found = one;
			matches++;
		}
	found = matches == 1 ? json_incref(found) : NULL;
	json_decref(all);
	return found;
}

/* kind is NULL, or what the subject is.  The caller frees. */
static char *
make_link(const char *kind, const json_t *subject)
{
	json_t *status = api_json((struct request){ "GET", "status" });
	json_t *ticket = api_json((struct request){ "POST", "tickets" });
	struct buf link = { 0 };

	buf_addf(&link, "%s/#ticket=%s",
	    print_field(status,
		*print_field(status, "shortUrl") != '\0' ? "shortUrl" : "url"),
	    print_field(ticket, "ticket"));
	if (kind != NULL)
		buf_addf(&link, "&%s=%s", kind, print_field(subject, "id"));
	json_decref(ticket);
	json_decref(status);
	return buf_take(&link);
}

static void
show_page(const struct args *args, const char *kind, json_t *subject)
{
	char *link = make_link(kind, subject);
	bool opened;

	print_flush();
	opened = args->opt[OPT_NO_BROWSER] == NULL && browser_open(link);
	if (args->json) {
		json_object_set_new(subject, "link",
		    json_text(opened ? NULL : link));
		print_json(json_incref(subject));
	} else if (opened)
		puts("Toyon is open in your browser.");
	else
		printf("Open this link in a browser.  It works once, within "
		       "five minutes:\n\n  %s\n\n",
		    link);
	free(link);
}

static int
run_open(const struct args *args)
{
	const char *place = args_operand(args, 0), *kind = "worktree";
	json_t *subject = NULL;

	if (place == NULL && !is_in_repository()) {
		kind = NULL;
		subject = json_object();
	} else if (place != NULL && !place_could_be(place) && *place != '\0')
		subject = find_worktree(place);
	if (subject == NULL) {
		kind = "project";
		subject = open_project(args, place);
	}

	show_page(args, kind, subject);
	json_decref(subject);
	return 0;
}

const struct cmd cmd_open = {
	.name = "open",
	.operands = "[PATH | URL | ID]",
	.summary = "Open a git repository, or a worktree, in the browser",
	.details =
	    "PATH is any folder in it, by default the current one.  A URL "
	    "is first cloned\ninto the current folder.  Outside a repository, "
	    "the page opens by itself.",
	.options = WITH(YES) | WITH(NO_BROWSER) | WITH(JSON),
	.max = 1,
	.run = run_open,
};
