/*
 * What a worktree's agent last offered.  It is read only when it is asked for.
 */

#include <stdlib.h>
#include <string.h>

#include "lib/file.h"
#include "lib/log.h"
#include "lib/path.h"
#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/engine/chat/attachment.h"
#include "toyond/engine/chat/offers.h"
#include "toyond/engine/worktree/worktree.h"

#define NAME "offers.json"
#define OFFER_MAX (4 * MB)

static char *
path_of_agent(const char *id)
{
	return home_path("state/offers/%s.json", id);
}

/* This and the next take the path. */
static json_t *
load(char *path)
{
	json_t *offers = json_load_file(path, 0, NULL);

	free(path);
	return offers != NULL ? offers : json_object();
}

/* Returns whether that is news. */
static bool
keep(char *path, const char *what, json_t *value)
{
	json_t *offers = load(xstrdup(path));
	bool news = !json_equal(json_object_get(offers, what), value);
	char *folder = path_parent(path), *text;

	json_object_set(offers, what, value);
	text = json_dumps(offers, JSON_COMPACT);
	if (news &&
	    (file_mkdirs(folder) == -1 ||
		file_replace(path, text, strlen(text), 0600) == -1))
		log_warn("cannot write %s", path);
	json_decref(offers);
	free(text);
	free(folder);
	free(path);
	return news;
}

json_t *
offers_load(const struct worktree *w)
{
	return load(attachment_path(w, NAME));
}

json_t *
offers_of_agent(const char *id)
{
	return text_is_id(id) ? load(path_of_agent(id)) : json_object();
}

bool
offers_take(void *arg, struct msg *m)
{
	const char *what = msg_get_str(m), *text = msg_get_str(m);
	const struct worktree *w = arg;
	json_t *value;

	if (!msg_end(m) || strlen(text) > OFFER_MAX ||
	    (strcmp(what, "commands") != 0 && strcmp(what, "model") != 0 &&
		strcmp(what, "effort") != 0) ||
	    (value = json_loads(text, 0, NULL)) == NULL)
		return false;

	if (keep(attachment_path(w, NAME), what, value)) {
		keep(path_of_agent(w->agent), what, value);
		events_stale("offers", w);
	}
	json_decref(value);
	return true;
}
