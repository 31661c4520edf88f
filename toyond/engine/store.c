/* The engine's records. */

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/home.h"
#include "lib/log.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/engine/store.h"

#define STORE_VERSION 1

static struct strv faults;

static char *
record_path(const char *kind, const char *id)
{
	return home_path("state/%s/%s.json", kind, id);
}

void
store_load_one(const char *kind, const char *id, store_load_fn *load)
{
	char *path = record_path(kind, id);
	struct buf text = { 0 };
	const char *fault;
	json_t *record = NULL;
	json_error_t error;
	json_int_t version;

	if (file_read(path, &text, 4 * MB) == -1)
		fault = strerror(errno);
	else if ((record = json_loadb(buf_str(&text), text.len, 0, &error)) ==
	    NULL)
		fault = error.text;
	else if ((version = json_integer_value(json_object_get(record,
		      "version"))) != STORE_VERSION)
		fault = version > STORE_VERSION ? "a newer Toyon wrote it" :
						  "it has no version";
	else
		fault = load(id, record);

	if (fault != NULL) {
		strv_addf(&faults, "%s: %s", path, fault);
		log_warnx("passing over %s: %s", path, fault);
	}
	json_decref(record);
	buf_free(&text);
	free(path);
}

void
store_list(const char *kind, struct strv *ids)
{
	char *folder = home_path("state/%s", kind);
	struct dirent *entry;
	DIR *dir;

	if (file_mkdirs(folder) == -1 || (dir = opendir(folder)) == NULL)
		fatal("cannot open %s", folder);

	while ((entry = readdir(dir)) != NULL) {
		char *id = xstrndup(entry->d_name, strcspn(entry->d_name, "."));

		if (text_is_id(id) &&
		    strcmp(entry->d_name + strlen(id), ".json") == 0)
			strv_add(ids, id);
		free(id);
	}
	closedir(dir);
	free(folder);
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

char *
store_new_id(const char *kind)
{
	/* Nothing here is easily read as something else, and no word forms. */
	static const char alphabet[] = "23456789bcdfghjkmnpqrstvwxz";
	char *id = xcalloc(STORE_ID_LEN + 1, 1);
	bool taken = true;

	while (taken) {
		char *path;

		for (size_t i = 0; i < STORE_ID_LEN; i++)
			id[i] =
			    alphabet[arc4random_uniform(sizeof(alphabet) - 1)];
		path = record_path(kind, id);
		taken = access(path, F_OK) == 0;
		free(path);
	}
	return id;
}

static const char *
failure(const char *verb, const char *path)
{
	static char *message;
	const char *why = strerror(errno);

	free(message);
	message = xasprintf("cannot %s %s: %s", verb, path, why);
	log_warnx("%s", message);
	return message;
}

const char *
store_save(const char *kind, const char *id, json_t *record)
{
	char *path = record_path(kind, id), *json;
	const char *why = NULL;
	struct buf text = { 0 };

	json_object_set_new(record, "version", json_integer(STORE_VERSION));
	if ((json = json_dumps(record, JSON_INDENT(2))) == NULL)
		fatalx("cannot make the record %s", path);

	buf_addf(&text, "%s\n", json);
	if (file_replace(path, text.data, text.len, 0600) == -1)
		why = failure("write", path);

	buf_free(&text);
	free(json);
	json_decref(record);
	free(path);
	return why;
}

const char *
store_remove(const char *kind, const char *id)
{
	char *path = record_path(kind, id);
	const char *why = NULL;

	if (unlink(path) == -1 && errno != ENOENT)
		why = failure("remove", path);
	free(path);
	return why;
}
