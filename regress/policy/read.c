/* usage: read FILE...   Prints the policy that these files make. */

#include <stdio.h>

#include "lib/path.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-policyd/plist/plist.h"
#include "toyon-policyd/read.h"

int
main(int argc, char **argv)
{
	static struct source sources[SOURCES_MAX + 1];
	struct policy policy;

	for (int i = 1; i < argc && i <= SOURCES_MAX; i++) {
		const char *name = path_name(argv[i]);

		sources[i - 1] = (struct source){
			xstrndup(argv[i], (size_t)(name - argv[i] - 1)), name,
			text_ends(name, ".plist") ? plist_load :
						    json_load_written
		};
	}
	read_policy(sources, &policy);
	return json_dumpf(policy_to_json(&policy), stdout, 0);
}
