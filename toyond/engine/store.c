/* The engine's records. */

#include <sys/stat.h>

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/log.h"
#include "lib/path.h"
#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/engine/store.h"

#define STORE_VERSION 1
#define RECORD_MAX (64 * MB)

/* Each starts with a path and a colon. */
static struct strv faults;

static char *
record_path(const char *kind, const char *id)
{
	return home_path("state/%s/%s.json", kind, id);
}

const char *
store_fault(const char *kind, const char *prefix)
{
	char *start = home_path("state/%s/%s", kind, prefix);
	const char *found = NULL;

	STRV_FOREACH(fault, &faults)
		if (found == NULL && text_starts(fault, start))
			found = fault;
	free(start);
	return found;
}

static const char *
fault_of(const char *kind, const char *id)
{
	char *name = xasprintf("%s.json:", id);
	const char *fault = store_fault(kind, name);

	free(name);
	return fault;
}

static void
add_fault(const char *path, const char *what, const char *advice)
{
	strv_addf(&faults,
	    "%s: %s.  It is left as it is; %s, and run toyonctl restart", path,
	    what, advice);
	log_warnx("%s", faults.v[faults.n - 1]);
}

void
store_load_one(const char *kind, const char *id, store_load_fn *load)
{
	const char *advice = "mend it or move it away", *fault;
	char *path = record_path(kind, id);
	struct buf text = { 0 };
	json_t *record = NULL;
	json_error_t error;
	json_int_t version;

	if ((fault = fault_of(kind, id)) != NULL)
		strv_remove(&faults, fault);

	if (file_read(path, &text, RECORD_MAX) == -1)
		fault = strerror(errno);
	else if (text.len == 0)
		fault = "it is empty";
	else if ((record = json_loadb(text.data, text.len, 0, &error)) == NULL)
		fault = error.text;
	else if ((version = json_get_integer(record, "version")) >
	    STORE_VERSION) {
		fault = "a newer Toyon wrote it";
		advice = "upgrade Toyon";
	} else
		fault = version > 0 ? load(id, record) : "it has no version";

	if (fault != NULL)
		add_fault(path, fault, advice);
	json_decref(record);
	buf_free(&text);
	free(path);
}

void
store_list(const char *kind, struct strv *ids)
{
	char *folder = home_path("state/%s", kind);
	DIR *dir = opendir(folder);
	struct dirent *entry;

	if (dir == NULL && errno != ENOENT)
		add_fault(folder, strerror(errno), "mend it");

	while (dir != NULL && (entry = readdir(dir)) != NULL) {
		char *id = xstrndup(entry->d_name, strcspn(entry->d_name, "."));

		if (text_is_id(id) &&
		    strcmp(entry->d_name + strlen(id), ".json") == 0)
			strv_add(ids, id);

		/* What file_replace was killed before it had put in place. */
		if (text_is_id(id) &&
		    strcmp(entry->d_name + strlen(id), ".json.new") == 0)
			unlinkat(dirfd(dir), entry->d_name, 0);
		free(id);
	}
	if (dir != NULL)
		closedir(dir);
	free(folder);
}

bool
store_has(const char *kind, const char *id)
{
	char *path = record_path(kind, id);
	struct stat st;
	bool found = lstat(path, &st) == 0;

	free(path);
	return found;
}

void
store_load(const char *kind, store_load_fn *load)
{
	struct strv ids = { 0 };

	store_list(kind, &ids);
	STRV_FOREACH(id, &ids)
		store_load_one(kind, id, load);
	strv_free(&ids);
}

const struct strv *
store_faults(void)
{
	return &faults;
}

int64_t
store_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	return now.tv_sec * INT64_C(1000) + now.tv_nsec / 1000000;
}

void
store_spell(char *text, size_t len)
{
	for (size_t i = 0; i < len; i++)
		text[i] =
		    STORE_LETTERS[arc4random_uniform(strlen(STORE_LETTERS))];
	text[len] = '\0';
}

char *
store_new_id(const char *kind)
{
	char *id = xcalloc(STORE_ID_LEN + 1, 1);

	do
		store_spell(id, STORE_ID_LEN);
	while (store_has(kind, id));
	return id;
}

static const char *
failure(const char *verb, const char *path)
{
	static char *message;
	char *fresh = xasprintf("cannot %s %s: %s", verb, path,
	    strerror(errno));

	if (message == NULL || strcmp(message, fresh) != 0)
		log_warnx("%s", fresh);
	free(message);
	return message = fresh;
}

/* The fault that keeps a record as it is, unless the user has moved it away. */
static const char *
objection(const char *kind, const char *id)
{
	const char *fault = fault_of(kind, id);

	if (fault == NULL || store_has(kind, id))
		return fault;
	strv_remove(&faults, fault);
	return NULL;
}

const char *
store_save(const char *kind, const char *id, json_t *record)
{
	char *path = record_path(kind, id), *json;
	char *folder = path_parent(path);
	const char *why = objection(kind, id);
	struct buf text = { 0 };

	json_object_set_new(record, "version", json_integer(STORE_VERSION));
	if ((json = json_dumps(record, JSON_INDENT(2))) == NULL)
		fatalx("cannot make the record %s", path);

	buf_addf(&text, "%s\n", json);
	if (why == NULL &&
	    (file_mkdirs(folder) == -1 ||
		file_replace(path, text.data, text.len, 0600) == -1))
		why = failure("write", path);

	buf_free(&text);
	free(json);
	free(folder);
	json_decref(record);
	free(path);
	return why;
}

const char *
store_remove(const char *kind, const char *id)
{
	char *path = record_path(kind, id);
	const char *why = objection(kind, id);

	if (why == NULL && unlink(path) == -1 && errno != ENOENT)
		why = failure("remove", path);
	free(path);
	return why;
}
