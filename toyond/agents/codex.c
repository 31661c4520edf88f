/* Codex, through its ACP adapter and codex/main.c. */

#include <stdlib.h>

#include "lib/terms/home.h"
#include "lib/xmalloc.h"
#include "toyond/agents/codex/filter.h"
#include "toyond/agents/profile.h"

#define ADAPTER "@agentclientprotocol/codex-acp"
#define KEY "OPENAI_API_KEY"
#define BASE_URL "OPENAI_BASE_URL"

#ifdef __APPLE__
#define TARGET_SYSTEM "apple-darwin"
#else
#define TARGET_SYSTEM "unknown-linux-musl"
#endif
#ifdef __aarch64__
#define TARGET "aarch64-" TARGET_SYSTEM
#else
#define TARGET "x86_64-" TARGET_SYSTEM
#endif
#define PROGRAM \
	"node_modules/@openai/codex-" PLATFORM "/vendor/" TARGET "/bin/codex"

static const char config[] =
    "check_for_update_on_startup = false\n"
    "cli_auth_credentials_store = \"file\"\n" CODEX_NO_ANALYTICS
    "\n" CODEX_NO_APPS "\n" CODEX_NO_PLUGINS "\n";

/*
 * The strictest rule wins, so no rule of the repository's keeps these from
 * Toyon, which refuses them.  What Codex forbids itself leaves no trace.
 */
static const char rules[] =
    "prefix_rule(pattern = [\"git\", [\"push\", \"worktree\"]], "
    "decision = \"prompt\")\n"
    "prefix_rule(pattern = [\"git\", \"branch\", [\"-d\", \"-D\", "
    "\"--delete\"]], decision = \"prompt\")\n"
    "prefix_rule(pattern = [\"gh\", \"pr\"], decision = \"prompt\")\n";

static const struct fitting fittings[] = {
	{ FIT_FILE, "config.toml", config },
	{ FIT_FILE, "hooks.json", "{}\n" },
	{ FIT_FILE, ".env" },
	{ FIT_FOLDER, "agents" },
	{ FIT_FOLDER, "rules" },
	{ FIT_FILE, "rules/toyon.rules", rules },

	/* It saves, and locks, where the link leads. */
	{ FIT_LOGIN, "auth.json", "auth.json" },

	{ FIT_FOLDER, "~/.codex" },
	{ FIT_USERS, "AGENTS.md", "~/.codex/AGENTS.md" },
	{ FIT_USERS, "AGENTS.override.md", "~/.codex/AGENTS.override.md" },
	{ FIT_USERS, "prompts", "~/.codex/prompts" },
	{ FIT_USERS, "skills", "~/.codex/skills" },
	{ FIT_USERS, "~/.agents/skills", "~/.agents/skills" },
	{ 0 },
};

static void
command(const struct places *at, struct strv *argv)
{
	profile_run_script(at->installed, ADAPTER "/dist/index.js", argv);
}

static void
login(const struct places *at, struct strv *argv)
{
	strv_addf(argv, "%s/%s", at->installed, PROGRAM);
	strv_add(argv, "login");
}

/* Its own way with a key is to save it over the login that all share. */
static json_t *
provider_for_key(const struct strv *env)
{
	const char *url = strv_getenv(env, BASE_URL);

	if (strv_getenv(env, KEY) == NULL && url == NULL)
		return json_object();
	return json_pack("{s:s, s:{s:{s:s, s:o, s:s, s:s*}}}", "model_provider",
	    "toyon", "model_providers", "toyon", "name",
	    url != NULL ? "Gateway" : "OpenAI", "base_url",
	    json_text(url != NULL ? url : "https://api.openai.com/v1"),
	    "wire_api", "responses", "env_key",
	    strv_getenv(env, KEY) != NULL ? KEY : NULL);
}

static json_t *
settings(const struct launch *launch, const struct places *at)
{
	json_t *projects = json_object();

	json_object_set_new_nocheck(projects, at->files,
	    json_pack("{s:s}", "trust_level",
		launch->trusted ? "trusted" : "untrusted"));

	/* It asks before it starts a shell, but not before it types into one.
	 */
	return json_pack("{s:o, s:{s:b}}", "projects", projects, "features",
	    "unified_exec_tty", false);
}

static void
environment(const struct launch *launch, const struct places *at,
    struct strv *env)
{
	char *between = home_program_inside("toyon-codex");
	char *program = xasprintf("%s/%s", at->installed, PROGRAM);

	strv_setenv(env, "CODEX_HOME", at->state);
	strv_setenv(env, "CODEX_PATH", between);
	free(between);
	strv_setenv(env, CODEX_PROGRAM, program);
	strv_setenv(env, CODEX_LOGIN, at->login);
	if (!launch->trusted)
		strv_setenv(env, CODEX_UNTRUSTED, "1");

	/* Its own sandbox breaks git when nested in ours. */
	strv_setenv(env, "INITIAL_AGENT_MODE", "agent-full-access");

	profile_configure(env, "CODEX_CONFIG", provider_for_key(env),
	    settings(launch, at));
	free(program);
}

const struct profile codex_profile = {
	.id = "codex",
	.name = "Codex",
	.packages = ARGV(ADAPTER "@2.14.1", "@openai/codex@0.177.4",
	    BUN_PINNED),
	.prefetched = true,
	.hosts = ARGV("api.openai.com", "chatgpt.com", "auth.openai.com"),
	.credentials = ARGV(KEY),
	.base_url = BASE_URL,
	.settings = "CODEX_CONFIG",
	.fittings = fittings,
	.command = command,
	.login = login,
	.login_port = 1455,
	.environment = environment,
	.spare_server = CODEX_SPARE_SERVER,
	.asking_mode = "agent-full-access",
	.planning = { "collaboration_mode", "plan" },
};
