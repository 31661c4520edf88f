/* What the agent lets the user pick from. */

#include <stdlib.h>
#include <string.h>

#include "toyond/chat/decode.h"
#include "toyond/chat/offer.h"
#include "toyond/chat/quota.h"
#include "toyond/chat/report.h"

#define ITEMS_MAX 500
#define WORDS_MAX 300

static void
tell(const char *what, json_t *value)
{
	struct msg m = msg_new(MSG_CHAT_OFFER, 0);
	char *text = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);

	msg_put_str(&m, what);
	msg_put_str(&m, text);
	report_send(&m);
	json_decref(value);
	free(text);
}

static json_t *
words_of(const json_t *object, const char *key)
{
	const char *text = json_get_string(object, key);

	return text != NULL ? decode_excerpt(text, WORDS_MAX) : json_null();
}

void
offer_commands(const json_t *update)
{
	json_t *list = json_array(), *command;
	size_t i;

	json_array_foreach(json_object_get(update, "availableCommands"), i,
	    command)
		if (i < ITEMS_MAX)
			json_array_append_new(list,
			    json_pack("{s:o, s:o, s:o}", "name",
				words_of(command, "name"), "description",
				words_of(command, "description"), "hint",
				words_of(json_object_get(command, "input"),
				    "hint")));
	quota_chore();
	tell("commands", list);
}

/* They may come in groups. */
static void
add_choices(json_t *list, const json_t *option)
{
	json_t *choice;
	size_t i;

	json_array_foreach(json_object_get(option, "options"), i, choice) {
		if (json_get_string(choice, "value") == NULL)
			add_choices(list, choice);
		else if (json_array_size(list) < ITEMS_MAX)
			json_array_append_new(list,
			    json_pack("{s:o, s:o}", "value",
				words_of(choice, "value"), "name",
				words_of(choice, "name")));
	}
}

static json_t *
choices_of(const json_t *option)
{
	json_t *list = json_array();

	add_choices(list, option);
	return list;
}

void
offer_values(const json_t *option, struct strv *values)
{
	json_t *list = choices_of(option), *choice;
	size_t i;

	json_array_foreach(list, i, choice)
		strv_add(values, json_get_string(choice, "value"));
	json_decref(list);
}

/* An agent that has a value of that name must be told it, or keeps the last. */
bool
offer_leaves_to_agent(const json_t *option, const char *value)
{
	struct strv values = { 0 };
	bool offered;

	offer_values(option, &values);
	offered = strv_has(&values, value);
	strv_free(&values);
	return value[0] == '\0' || (!offered && strcmp(value, "default") == 0);
}

json_t *
offer_find(const json_t *object, const char *category)
{
	json_t *option;
	size_t i;

	json_array_foreach(json_object_get(object, "configOptions"), i, option)
		if (json_get_string(option, "id") != NULL &&
		    (decode_is(option, "category", category) ||
			decode_is(option, "id", category)))
			return option;
	return NULL;
}

static void
tell_option(const char *what, const json_t *option)
{
	tell(what,
	    json_pack("{s:o, s:o}", "current", words_of(option, "currentValue"),
		"choices", choices_of(option)));
}

void
offer_options(const json_t *object)
{
	quota_chore();
	tell_option("model", offer_find(object, "model"));
	tell_option("effort", offer_find(object, "thought_level"));
}
