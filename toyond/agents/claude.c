/* Claude Code, through its ACP adapter. */

#include <string.h>

#include "lib/xmalloc.h"
#include "toyond/agents/profile.h"

#define ADAPTER "@agentclientprotocol/claude-agent-acp"

#define RETRY_WORTH_A_NOTE 2
#define KEEPS_TRYING " It goes on trying for some minutes, unless you cancel."

static const struct fitting fittings[] = {
	{ FIT_FILE, "settings.json", "{}\n" },
	{ FIT_FILE, "remote-settings.json", "{}\n" },

	{ FIT_FOLDER, "~/.claude" },
	{ FIT_USERS, "CLAUDE.md", "~/.claude/CLAUDE.md" },
	{ FIT_USERS, "agents", "~/.claude/agents" },
	{ FIT_USERS, "commands", "~/.claude/commands" },
	{ FIT_USERS, "rules", "~/.claude/rules" },
	{ FIT_USERS, "skills", "~/.claude/skills" },
	{ 0 },
};

static void
command(const struct places *at, struct strv *argv)
{
	profile_run_script(at->installed, ADAPTER "/dist/index.js", argv);
}

/* Its callback's port is random, but it also takes the code at the terminal. */
static void
login(const struct places *at, struct strv *argv)
{
	command(at, argv);
	strv_extend(argv, ARGV("--cli", "auth", "login"));
}

static void
environment(const struct launch *launch, const struct places *at,
    struct strv *env)
{
	strv_setenv(env, "CLAUDE_CONFIG_DIR", at->state);
	strv_setenv(env, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");

	/* The account's connectors would act for the user, past the walls. */
	strv_setenv(env, "ENABLE_CLAUDEAI_MCP_SERVERS", "false");

	/* A folder, as it saves by rename, and locks there for a refresh. */
	strv_setenv(env, "CLAUDE_SECURESTORAGE_CONFIG_DIR", at->login);

	if (!launch->trusted)
		strv_setenv(env, "CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD",
		    "1");
}

/* These outrank the repository's settings. */
static json_t *
settings(const struct launch *launch)
{
	/* Its own sandbox breaks git when nested in ours. */
	json_t *sandbox = json_pack("{s:b}", "enabled", false);

	/*
	 * The mode alone lets through what it thinks harmless.  Toyon's tools
	 * change nothing, and no server but the one passed to it has that name.
	 */
	json_t *permissions = json_pack("{s:[ssss], s:[ss]}", "ask", "Bash",
	    "Edit", "Write", "NotebookEdit", "allow",
	    "mcp__" MCP_SERVER "__worktrees", "mcp__" MCP_SERVER "__handoff");

	/* In auto, a hook of the repository's can answer before Toyon does. */
	json_object_set_new(permissions, "deny",
	    json_pack("[ss]", "Bash(git push:*)", "EnterWorktree"));

	/* A skill can bring hooks, and commands that run as it loads. */
	return json_pack("{s:o, s:o, s:b, s:b}", "sandbox", sandbox,
	    "permissions", permissions, "disableAllHooks", !launch->trusted,
	    "disableSkillShellExecution", !launch->trusted);
}

/*
 * The repository's settings can run commands in too many ways to turn each off.
 * Unless trusted it is only an added folder, which gives its
 * instructions.
 */
static json_t *
sources(const struct launch *launch)
{
	if (launch->trusted)
		return json_pack("{s:[sss]}", "settingSources", "user",
		    "project", "local");
	return json_pack("{s:[s], s:b, s:{s:s}}", "settingSources", "user",
	    "strictMcpConfig", true, "extraArgs", "add-dir", ".");
}

static json_t *
session_meta(const struct launch *launch)
{
	json_t *options = json_pack("{s:o, s:b}", "settings", settings(launch),
	    "allowDangerouslySkipPermissions", false);

	json_object_update_new(options, sources(launch));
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
		return xasprintf("Claude Code cannot reach its model.%s",
		    KEEPS_TRYING);
	return xasprintf("Claude Code's model answered %d (%.100s).%s",
	    (int)json_integer_value(status), error, KEEPS_TRYING);
}

const struct profile claude_profile = {
	.id = "claude",
	.name = "Claude Code",
	.packages = ARGV(ADAPTER "@0.117.1", BUN_PINNED),
	.prefetched = true,
	.hosts = ARGV("api.anthropic.com", "platform.claude.com"),
	.credentials = ARGV("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
	.base_url = "ANTHROPIC_BASE_URL",
	.gateway_token = "ANTHROPIC_AUTH_TOKEN",
	.plan_token = "sk-ant-oat",
	.plan_variables = "CLAUDE_CODE_OAUTH_",
	.loaders = ARGV("CLAUDE_CODE_EXECUTABLE="),
	.fittings = fittings,
	.command = command,
	.login = login,
	.environment = environment,
	.session_meta = session_meta,
	.takes_instructions = true,
	.remark = remark,
	.asking_mode = "default",
	.planning = { "mode", "plan" },
};
