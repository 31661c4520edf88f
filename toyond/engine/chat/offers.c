/*
 * What a worktree's agent last offered.  It is read only when it is asked for.
 */

#include <stdlib.h>
#include <string.h>

#include "lib/file.h"
#include "lib/log.h"
#include "toyond/engine/chat/attachment.h"
#include "toyond/engine/chat/offers.h"
#include "toyond/engine/worktree/worktree.h"

#define NAME "offers.json"
#define OFFER_MAX (4 * MB)

json_t *
offers_load(const struct worktree *w)
{
	char *path = attachment_path(w, NAME);
	json_t *offers = json_load_file(path, 0, NULL);

	free(path);
	return offers != NULL ? offers : json_object();
}

static void
save(const struct worktree *w, const json_t *offers)
{
	char *folder = attachment_path(w, ""), *path = attachment_path(w, NAME);
	char *text = json_dumps(offers, JSON_COMPACT);

	if (file_mkdirs(folder) == -1 ||
	    file_replace(path, text, strlen(text), 0600) == -1)
		log_warn("cannot write %s", path);
	free(text);
	free(path);
	free(folder);
}

bool
offers_take(void *arg, struct msg *m)
{
	const char *what = msg_get_str(m), *text = msg_get_str(m);
	json_t *offers, *value;

	if (!msg_end(m) || strlen(text) > OFFER_MAX ||
	    (strcmp(what, "commands") != 0 && strcmp(what, "model") != 0 &&
		strcmp(what, "effort") != 0) ||
	    (value = json_loads(text, 0, NULL)) == NULL)
		return false;

	offers = offers_load(arg);
	if (!json_equal(json_object_get(offers, what), value)) {
		json_object_set(offers, what, value);
		save(arg, offers);
		events_stale("offers", arg);
	}
	json_decref(value);
	json_decref(offers);
	return true;
}
