/* Property lists, in which macOS keeps managed preferences. */

#include <plist/plist.h>
#include <stdlib.h>
#include <string.h>

#include "lib/xmalloc.h"
#include "toyon-policyd/plist/plist.h"

#define BINARY "bplist00"

static json_t *
convert_single(plist_t node)
{
	uint8_t truth;

	if (plist_get_node_type(node) == PLIST_STRING)
		return json_text(plist_get_string_ptr(node, NULL));
	if (plist_get_node_type(node) != PLIST_BOOLEAN)
		return json_null();
	plist_get_bool_val(node, &truth);
	return json_boolean(truth);
}

static json_t *
convert(plist_t node)
{
	json_t *list;

	if (plist_get_node_type(node) != PLIST_ARRAY)
		return convert_single(node);

	list = json_array();
	for (uint32_t i = 0; i < plist_array_get_size(node); i++)
		json_array_append_new(list,
		    convert_single(plist_array_get_item(node, i)));
	return list;
}

static json_t *
convert_dictionary(plist_t root)
{
	json_t *object = json_object();
	plist_dict_iter at = NULL;

	plist_dict_new_iter(root, &at);
	for (uint32_t left = plist_dict_get_size(root); left > 0; left--) {
		plist_t value = NULL;
		char *key = NULL;

		plist_dict_next_item(root, at, &key, &value);
		json_object_set_new(object, key, convert(value));
		free(key);
	}
	free(at);
	return object;
}

json_t *
plist_load(const char *text, size_t len, const char *name, char **error)
{
	json_t *object = NULL;
	plist_t root = NULL;

	if (len >= strlen(BINARY) && memcmp(text, BINARY, strlen(BINARY)) == 0)
		plist_from_bin(text, (uint32_t)len, &root);
	else
		plist_from_xml(text, (uint32_t)len, &root);

	if (plist_get_node_type(root) == PLIST_DICT)
		object = convert_dictionary(root);
	else
		*error = xasprintf(
		    "%s must be a property list that holds a dictionary", name);
	plist_free(root);
	return object;
}
