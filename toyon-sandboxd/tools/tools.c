/* What ordinary development needs inside the walls. */

#include <stdlib.h>

#include "lib/xmalloc.h"
#include "toyon-sandboxd/tools/caches.h"
#include "toyon-sandboxd/tools/mirrors.h"
#include "toyon-sandboxd/tools/programs.h"
#include "toyon-sandboxd/tools/tools.h"

static const struct {
	const char *name;
	const char *value;
} habits[] = {
	/* Telemetry and update checks would fill the chat with refusals. */
	{ "ASTRO_TELEMETRY_DISABLED", "1" },
	{ "CHECKPOINT_DISABLE", "1" },
	{ "DENO_NO_UPDATE_CHECK", "1" },
	{ "DOTNET_CLI_TELEMETRY_OPTOUT", "1" },
	{ "DO_NOT_TRACK", "1" },
	{ "GATSBY_TELEMETRY_DISABLED", "1" },
	{ "HOMEBREW_NO_ANALYTICS", "1" },
	{ "MISE_DISABLE_UPDATE_WARNING", "1" },
	{ "NEXT_TELEMETRY_DISABLED", "1" },
	{ "NG_CLI_ANALYTICS", "false" },
	{ "NUXT_TELEMETRY_DISABLED", "1" },
	{ "PIP_DISABLE_PIP_VERSION_CHECK", "1" },
	{ "SCARF_ANALYTICS", "false" },
	{ "STORYBOOK_DISABLE_TELEMETRY", "1" },
	{ "TURBO_TELEMETRY_DISABLED", "1" },
	{ "WRANGLER_SEND_METRICS", "false" },
	{ "YARN_ENABLE_TELEMETRY", "0" },
	{ "npm_config_update_notifier", "false" },

	/* The walls answer these questions, and nobody is there to be asked. */
	{ "COREPACK_ENABLE_DOWNLOAD_PROMPT", "0" },
	{ "MISE_TRUSTED_CONFIG_PATHS", "/" },

	/* The cache is another mount, which no hard link can cross. */
	{ "UV_LINK_MODE", "copy" },
};

void
tools_furnish(struct boundary *boundary, const char *cache)
{
	char *prefix = xasprintf("%s/" CACHES_PREFIX, cache);
	char *bin = xasprintf("%s/" CACHES_BIN, cache);

	/* Last on PATH, or one worktree could replace another's git or node. */
	programs_furnish(boundary, bin);
	caches_furnish(boundary, cache);
	mirrors_furnish(boundary, prefix);
	for (size_t i = 0; i < nitems(habits); i++)
		strv_setenv(boundary_env(boundary), habits[i].name,
		    habits[i].value);

	free(bin);
	free(prefix);
}
