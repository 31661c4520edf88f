/* Claude Code, through its ACP adapter. */

#include <string.h>

#include "lib/xmalloc.h"
#include "toyond/agents/profile.h"

#define ADAPTER "@agentclientprotocol/claude-agent-acp"

#define RETRY_WORTH_A_NOTE 2
#define KEEPS_TRYING " It goes on trying for some minutes, unless you cancel."

static void
command(const char *installed, struct strv *argv)
{
	profile_run_script(installed, ADAPTER "/dist/index.js", argv);
}

static void
environment(const struct launch *launch, const char *state, struct strv *env)
{
	strv_setenv(env, "CLAUDE_CONFIG_DIR", state);
	strv_setenv(env, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
}

/* These outrank the repository's settings. */
static json_t *
settings(void)
{
	/* Its own sandbox breaks git when nested in ours. */
	json_t *sandbox = json_pack("{s:b}", "enabled", false);

	/* The mode alone lets through what it thinks harmless. */
	json_t *permissions = json_pack(
	    "{s:[ssss]}", "ask", "Bash", "Edit", "Write", "NotebookEdit");

	return json_pack(
	    "{s:o, s:o}", "sandbox", sandbox, "permissions", permissions);
}

static json_t *
session_meta(const struct launch *launch)
{
	/* Not "user": those are in its state folder, which it can write. */
	json_t *sources = json_pack("[ss]", "project", "local");
	json_t *options = json_pack("{s:o, s:o, s:b}", "settings", settings(),
	    "settingSources", sources, "allowDangerouslySkipPermissions",
	    false);

	return json_pack("{s:{s:o}, s:{s:o, s:[{s:s, s:s}]}}", "systemPrompt",
	    "append", json_text(launch->instructions), "claudeCode", "options",
	    options, "emitRawSDKMessages", "type", "system", "subtype",
	    "api_retry");
}

/* It tries a wrong key or a dead gateway for minutes, and ACP hears nothing. */
static char *
remark(const char *method, const json_t *params)
{
	const char *error;
	json_t *status;
	int attempt;

	if (strcmp(method, "_claude/sdkMessage") != 0 ||
	    json_unpack(json_object_get(params, "message"), "{s:i, s:o, s:s}",
		"attempt", &attempt, "error_status", &status, "error",
		&error) == -1 ||
	    attempt != RETRY_WORTH_A_NOTE)
		return NULL;

	if (!json_is_integer(status))
		return xasprintf(
		    "Claude Code cannot reach its model.%s", KEEPS_TRYING);
	return xasprintf("Claude Code's model answered %d (%.100s).%s",
	    (int)json_integer_value(status), error, KEEPS_TRYING);
}

const struct profile claude_profile = {
	.id = "claude",
	.name = "Claude Code",
	.packages = ARGV(ADAPTER "@0.117.1", BUN_PINNED),
	.hosts = ARGV("api.anthropic.com"),
	.credentials = ARGV("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
	.base_url = "ANTHROPIC_BASE_URL",
	.command = command,
	.environment = environment,
	.session_meta = session_meta,
	.takes_instructions = true,
	.remark = remark,
	.asking_mode = "default",
};
