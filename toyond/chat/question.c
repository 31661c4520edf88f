/* The agent's own questions. */

#include <sys/queue.h>

#include <stdlib.h>
#include <string.h>

#include "lib/buf.h"
#include "lib/ipc/proto.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/chat/decode.h"
#include "toyond/chat/question.h"
#include "toyond/chat/rpc.h"
#include "toyond/chat/ticket.h"

#define FIELDS_MAX 16
#define TOO_LONG "the agent's questions are too long to show"

struct field {
	struct form *form;
	const char *name;
	const json_t *schema;
	const char *other; /* the field for words of the user's own, or NULL */
	struct strv choices;
	struct ticket *ticket; /* NULL once it is answered */
};

struct form {
	LIST_ENTRY(form) entry;
	json_t *id, *params, *content;
	struct field fields[FIELDS_MAX];
	size_t count, open;
};

static LIST_HEAD(, form) forms;

/* With no reason given, the cards that are left stay open. */
static void
forget(struct form *form, const char *why)
{
	for (size_t i = 0; i < form->count; i++) {
		if (why != NULL)
			ticket_withdraw(form->fields[i].ticket, why);
		else
			ticket_orphan(form->fields[i].ticket);
		strv_free(&form->fields[i].choices);
	}
	LIST_REMOVE(form, entry);
	json_decref(form->id);
	json_decref(form->params);
	json_decref(form->content);
	free(form);
}

void
question_dismiss(json_t *id)
{
	rpc_reply(id, json_pack("{s:s}", "action", "cancel"));
}

static void
dismiss(struct form *form, const char *why)
{
	question_dismiss(form->id);
	forget(form, why);
}

static bool
is_type(const json_t *schema, const char *type)
{
	return decode_is(schema, "type", type);
}

/* A list of several of the choices, with commas between; or else NULL. */
static json_t *
several_of(const struct field *field, const char *text)
{
	struct strv pieces = { 0 };
	json_t *list = json_array();

	strv_split(&pieces, text, ",");
	STRV_FOREACH(piece, &pieces) {
		const char *choice = piece + strspn(piece, " ");

		if (strv_has(&field->choices, choice))
			json_array_append_new(list, json_text(choice));
	}
	if (json_array_size(list) < pieces.n) {
		json_decref(list);
		list = NULL;
	}
	strv_free(&pieces);
	return list;
}

static bool
is_numeric(const json_t *schema)
{
	return is_type(schema, "number") || is_type(schema, "integer");
}

static bool
number_fits(const json_t *schema, const json_t *number)
{
	const json_t *least = json_object_get(schema, "minimum");
	const json_t *most = json_object_get(schema, "maximum");
	double value = json_number_value(number);

	return json_is_number(number) &&
	    (json_is_integer(number) || !is_type(schema, "integer")) &&
	    (!json_is_number(least) || value >= json_number_value(least)) &&
	    (!json_is_number(most) || value <= json_number_value(most));
}

/* What the field takes for these words, or NULL if they do not fit it. */
static json_t *
value_of(const struct field *field, const char *text)
{
	bool chosen = strv_has(&field->choices, text);
	json_t *number;

	if (is_type(field->schema, "array"))
		return chosen ? json_pack("[o]", json_text(text)) :
				several_of(field, text);
	if (is_type(field->schema, "boolean"))
		return chosen ? json_boolean(strcmp(text, "yes") == 0) : NULL;
	if (is_type(field->schema, "string"))
		return chosen || field->other == NULL ? json_text(text) : NULL;

	number = json_loads(text, JSON_DECODE_ANY, NULL);
	if (number_fits(field->schema, number))
		return number;
	json_decref(number);
	return is_numeric(field->schema) ? NULL : json_text(text);
}

/* Returns false if the form has no place for a reply. */
static bool
fill(const struct field *field, const char *option, const char *text)
{
	bool chosen = strv_has(&field->choices, option);
	json_t *content = field->form->content, *value;

	if (field->name == NULL || (!chosen && strcmp(option, "skip") == 0))
		return true;
	value = value_of(field, chosen ? option : text);
	if (field->other != NULL && *text != '\0' && (chosen || value == NULL))
		json_object_set_new(content, field->other, json_text(text));
	if (value != NULL)
		json_object_set_new(content, field->name, value);
	return value != NULL || field->other != NULL || chosen;
}

static bool raise_card(struct field *, const char *preface);

static void
answered(void *arg, const char *option, const char *text)
{
	struct field *field = arg;
	struct form *form = field->form;

	field->ticket = NULL;
	if (option == NULL) {
		dismiss(form, text);
		return;
	}
	if (!fill(field, option, text)) {
		if (!raise_card(field, "That reply does not fit.\n"))
			dismiss(form, TOO_LONG);
		return;
	}
	if (--form->open > 0)
		return;

	if (json_object_size(form->content) > 0 ||
	    (field->name == NULL && strcmp(option, "yes") == 0))
		rpc_reply(form->id,
		    json_pack("{s:s, s:O}", "action", "accept", "content",
			form->content));
	else
		rpc_reply(form->id, json_pack("{s:s}", "action", "decline"));
	forget(form, NULL);
}

/* An array of strings, or of objects with a const; or NULL. */
static const json_t *
choices_in(const json_t *schema)
{
	static const char *const keys[] = { "enum", "oneOf", "anyOf" };

	if (is_type(schema, "array"))
		schema = json_object_get(schema, "items");
	for (size_t i = 0; i < nitems(keys); i++)
		if (json_is_array(json_object_get(schema, keys[i])))
			return json_object_get(schema, keys[i]);
	return NULL;
}

static void
add_said(struct buf *text, const char *before, const json_t *object,
    const char *key)
{
	const char *said = json_get_string(object, key);

	if (said != NULL && *said != '\0')
		buf_addf(text, "%s%s", before, said);
}

/* Returns what the agent says of each, by its word. */
static json_t *
list_choices(struct field *field, struct buf *text)
{
	json_t *choice, *meanings = json_object();
	size_t i;

	if (field->name == NULL || is_type(field->schema, "boolean"))
		strv_extend(&field->choices, ARGV("yes", "no"));

	json_array_foreach(choices_in(field->schema), i, choice) {
		const char *word = json_is_string(choice) ?
		    json_string_value(choice) :
		    json_get_string(choice, "const");
		size_t start;

		if (word == NULL || *word == '\0' || i >= QUESTION_CHOICES_MAX)
			continue;
		strv_add_once(&field->choices, word);
		buf_addf(text, "\n  %s", word);
		start = text->len + strlen(": ");
		if (!decode_is(choice, "title", word))
			add_said(text, ": ", choice, "title");
		add_said(text, ": ", choice, "description");
		if (start < text->len)
			json_object_set_new(meanings, word,
			    json_text(buf_str(text) + start));
	}
	if (is_type(field->schema, "array"))
		buf_adds(text, "\nTo pick several, reply with commas between.");
	return meanings;
}

static void
describe_number(const json_t *schema, struct buf *text)
{
	const json_t *least = json_object_get(schema, "minimum");
	const json_t *most = json_object_get(schema, "maximum");

	buf_addf(text, "\nReply with a %snumber",
	    is_type(schema, "integer") ? "whole " : "");
	if (json_is_number(least))
		buf_addf(text, ", at least %.15g", json_number_value(least));
	if (json_is_number(most))
		buf_addf(text, ", at most %.15g", json_number_value(most));
	buf_adds(text, ".");
}

static bool
raise_card(struct field *field, const char *preface)
{
	struct strv options = { 0 };
	struct buf text = { 0 };
	json_t *detail;

	buf_adds(&text, preface);
	add_said(&text, "", field->form->params, "message");
	add_said(&text, "\n", field->schema, "title");
	add_said(&text, "\n", field->schema, "description");
	if (is_numeric(field->schema))
		describe_number(field->schema, &text);
	detail = json_pack("{so sb}", "question", json_text(buf_str(&text)),
	    "several", is_type(field->schema, "array"));
	json_object_set_new(detail, "meanings", list_choices(field, &text));

	strv_extend(&options, strv_list(&field->choices));
	if (options.n == 0 || field->other != NULL ||
	    is_type(field->schema, "array"))
		strv_add_once(&options, "reply");
	strv_add_once(&options, "skip");

	field->ticket = ticket_raise("question", buf_str(&text), &options,
	    detail, answered, field);
	strv_free(&options);
	buf_free(&text);
	return field->ticket != NULL;
}

/* Agents put "Other" after a choice, under a name that extends the choice's. */
static bool
is_other_for(const struct field *field, const char *name, const json_t *schema)
{
	return field->other == NULL && choices_in(field->schema) != NULL &&
	    is_type(schema, "string") && choices_in(schema) == NULL &&
	    text_starts(name, field->name);
}

static bool
find_fields(struct form *form)
{
	json_t *all = json_object_get(form->params, "requestedSchema"), *schema;
	struct field *last = NULL;
	const char *name;

	json_object_foreach(json_object_get(all, "properties"), name, schema) {
		if (last != NULL && is_other_for(last, name, schema))
			last->other = name;
		else if (form->count == FIELDS_MAX)
			return false;
		else
			*(last = &form->fields[form->count++]) = (struct field){
				form, name, schema
			};
	}

	/* With no field, it only asks whether the user agrees. */
	if (form->count == 0)
		form->fields[form->count++].form = form;
	return true;
}

void
question_ask(json_t *id, json_t *params)
{
	struct form *form = xcalloc(1, sizeof(*form));
	bool fine;

	form->id = json_incref(id);
	form->params = json_incref(params);
	form->content = json_object();
	LIST_INSERT_HEAD(&forms, form, entry);

	fine = decode_is(params, "mode", "form") && find_fields(form);
	while (fine && form->open < form->count)
		fine = raise_card(&form->fields[form->open++], "");
	if (!fine)
		dismiss(form, TOO_LONG);
}

void
question_withdraw(const json_t *id, const char *why)
{
	struct form *form, *next;

	LIST_FOREACH_SAFE(form, &forms, entry, next)
		if (id == NULL || json_equal(id, form->id))
			dismiss(form, why);
}

void
question_close(void)
{
	struct form *form, *next;

	LIST_FOREACH_SAFE(form, &forms, entry, next)
		forget(form, NULL);
}
