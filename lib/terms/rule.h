/* The kinds of rule by which the user opens a wall. */

#ifndef LIB_RULE_H
#define LIB_RULE_H

#include <stdbool.h>

enum rule_kind {
	RULE_HOST,
	RULE_MUTE, /* a host that stays refused, without a word */
	RULE_READ,
	RULE_WRITE,
	RULE_SOCKET,
	RULE_ENV,
	RULE_KINDS
};

const char *rule_kind_name(enum rule_kind);

/* RULE_KINDS if there is no such kind. */
enum rule_kind rule_kind_find(const char *name);

bool rule_kind_is_path(enum rule_kind);

#endif
