/* Where Linux has the managed policy. */

#include "toyon-policyd/read.h"

const struct source *
sources_find(void)
{
	static const struct source sources[] = {
		{ "/etc/toyon", "policy.json", json_load_written },
		{ NULL },
	};

	return sources;
}
