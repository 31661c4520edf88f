/* The keys that the user has stored. */

#include "toyond/engine/login/keys.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/store.h"

#define KIND "keys"

/* By agent: { key, gateway }. */
static json_t *keys;

static const char *
load(const char *id, json_t *record)
{
	if (profile_find(id) == NULL || json_get_string(record, "key") == NULL)
		return "it is no built-in agent's key";
	json_object_set(keys, id, record);
	return NULL;
}

void
keys_load(void)
{
	keys = json_object();
	store_load(KIND, load);
}

void
keys_add_to(struct catalog *catalog)
{
	const char *id;
	json_t *record;

	json_object_foreach(keys, id, record)
		catalog_sign_in(catalog, id, json_get_string(record, "key"),
		    json_get_string(record, "gateway"));
}

enum step
keys_store(struct task *t)
{
	const char *id = api_text(t, "agent"), *why;
	json_t *record = json_pack("{ss ss*}", "key", api_text(t, "key"),
	    "gateway", api_text(t, "gateway"));

	if ((why = store_save(KIND, id, json_copy(record))) != NULL) {
		json_decref(record);
		return task_fail(t, 500, "%s", why);
	}
	json_object_set_new(keys, id, record);
	return STEP_NEXT;
}

enum step
keys_forget(struct task *t)
{
	const char *id = api_text(t, "agent"), *why;

	if (json_object_get(keys, id) != NULL &&
	    (why = store_remove(KIND, id)) != NULL)
		return task_fail(t, 500, "%s", why);
	json_object_del(keys, id);
	return STEP_NEXT;
}
