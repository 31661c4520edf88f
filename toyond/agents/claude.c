/* Claude Code, through its ACP adapter. */

#include "toyond/agents/profile.h"

#define ADAPTER "@agentclientprotocol/claude-agent-acp"

static void
command(const char *installed, struct strv *argv)
{
	profile_run_script(installed, ADAPTER "/dist/index.js", argv);
}

static void
environment(const char *state, struct strv *env)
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
session_meta(void)
{
	/* Not "user": those are in its state folder, which it can write. */
	json_t *sources = json_pack("[ss]", "project", "local");

	return json_pack("{s:{s:{s:o, s:o, s:b}}}", "claudeCode", "options",
	    "settings", settings(), "settingSources", sources,
	    "allowDangerouslySkipPermissions", false);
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
	.asking_mode = "default",
};
