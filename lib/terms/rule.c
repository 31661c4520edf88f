/* The names of the kinds of rule. */

#include "lib/terms/rule.h"
#include "lib/text.h"

static const char *const names[RULE_KINDS] = { "host", "mute", "read", "write",
	"socket", "env" };

const char *
rule_kind_name(enum rule_kind kind)
{
	return names[kind];
}

enum rule_kind
rule_kind_find(const char *name)
{
	return text_index(name, names, RULE_KINDS);
}

bool
rule_kind_is_path(enum rule_kind kind)
{
	return kind == RULE_READ || kind == RULE_WRITE || kind == RULE_SOCKET;
}
