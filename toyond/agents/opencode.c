/* OpenCode, which speaks ACP itself. */

#include "lib/hex.h"
#include "toyond/agents/profile.h"

#define PACKAGE "opencode-" PLATFORM
#define SETTINGS "OPENCODE_CONFIG_CONTENT"
#define KEY "OPENCODE_API_KEY"
#define BASE_URL "OPENCODE_BASE_URL"
#define CONFIG "~/.config/opencode"

/*
 * It asks about the programs in a command, so one that only redirects, such as
 * "> file", would run unasked.  This gives those a program.
 */
static const char ask_plugin[] =
    "const SYNTAX = /^(cd|chdir|popd|pushd|\\w+-location|case|declare|export|"
    "for|function|if|local|readonly|select|typeset|unset|unsetenv|until|while)"
    "\\b/i;\n"
    "const isPlain = (text) =>\n"
    "  /^[a-z][\\w.-]* [^\\s(\\\\]/.test(text) && !SYNTAX.test(text);\n"
    "export const Toyon = async () => ({\n"
    "  'tool.execute.before': async ({ tool }, { args }) => {\n"
    "    if (tool === 'bash' && /[<>]/.test(args.command) &&\n"
    "        !isPlain(args.command))\n"
    "      args.command = `true; ${args.command}`;\n"
    "  },\n"
    "});\n";

/* Left alone it prefers its makers' free model to the user's own login. */
static const char model_plugin[] =
    "export const Toyon = async () => ({\n"
    "  config: async (config) => {\n"
    "    const { " KEY ", TOYON_AGENT_STATE } = process.env;\n"
    "    const logins = await Bun.file(`${TOYON_AGENT_STATE}/data/auth.json`)\n"
    "      .json().catch(() => ({}));\n"
    "    if (!" KEY " && !logins.opencode && !config.model)\n"
    "      config.disabled_providers =\n"
    "        ['opencode', ...config.disabled_providers ?? []];\n"
    "  },\n"
    "});\n";

/*
 * XDG's variables would move every other program's folders too.  Where it
 * cannot write its settings, it also fetches no packages for plugins.
 */
static const struct fitting fittings[] = {
	{ FIT_STATE, "~/.local/share/opencode", "data" },
	{ FIT_LOGIN, "data/auth.json", "auth.json" },

	{ FIT_FOLDER, "~/.opencode" },
	{ FIT_FILE, "~/.opencode/.gitignore" },
	{ FIT_FOLDER, CONFIG },
	{ FIT_FILE, CONFIG "/.gitignore" },
	{ FIT_FILE, CONFIG "/opencode.json",
	    "{\"$schema\": \"https://opencode.ai/config.json\"}\n" },
	{ FIT_FILE, CONFIG "/plugin/ask.js", ask_plugin },
	{ FIT_FILE, CONFIG "/plugin/model.js", model_plugin },
	{ FIT_USERS, CONFIG "/AGENTS.md", CONFIG "/AGENTS.md" },
	{ FIT_USERS, CONFIG "/command", CONFIG "/command" },
	{ FIT_USERS, CONFIG "/commands", CONFIG "/commands" },
	{ FIT_USERS, CONFIG "/skill", CONFIG "/skill" },
	{ FIT_USERS, CONFIG "/skills", CONFIG "/skills" },

	/* It falls back on these, as it does outside. */
	{ FIT_FOLDER, "~/.claude" },
	{ FIT_USERS, "~/.claude/CLAUDE.md", "~/.claude/CLAUDE.md" },
	{ FIT_USERS, "~/.claude/skills", "~/.claude/skills" },
	{ FIT_USERS, "~/.agents/skills", "~/.agents/skills" },
	{ 0 },
};

/* It runs the repository's plugins under every flag that it has. */
static const struct fitting wary_fittings[] = {
	{ FIT_UNLISTED, "./.opencode/plugin" },
	{ FIT_UNLISTED, "./.opencode/plugins" },
	{ FIT_BLANK, "./.opencode/opencode.json", "plugin" },
	{ FIT_BLANK, "./.opencode/opencode.jsonc", "plugin" },
	{ FIT_BLANK, "./opencode.json", "plugin" },
	{ FIT_BLANK, "./opencode.jsonc", "plugin" },
	{ 0 },
};

static void
add_program(const struct places *at, struct strv *argv)
{
	strv_addf(argv, "%s/node_modules/%s/bin/opencode", at->installed,
	    PACKAGE);
}

static void
command(const struct places *at, struct strv *argv)
{
	add_program(at, argv);
	strv_add(argv, "acp");
}

static void
login(const struct places *at, struct strv *argv)
{
	add_program(at, argv);
	strv_extend(argv, ARGV("auth", "login"));
}

/* The last rule that matches wins.  A subagent's question would hang it. */
static json_t *
permissions(void)
{
	return json_pack("{s:s, s:{s:s, s:s}, s:s, s:s}", "edit", "ask", "bash",
	    "*", "ask", "git push *", "deny", "task", "deny",
	    "external_directory", "allow");
}

static json_t *
settings(const struct launch *launch, const struct places *at)
{
	json_t *all = json_pack("{s:o, s:{s:{s:o}, s:{s:o}}, s:{s:b}, s:s}",
	    "permission", permissions(), "agent", "build", "permission",
	    permissions(), "plan", "permission", permissions(), "experimental",
	    "continue_loop_on_deny", true, "share", "disabled");

	/* Turning the repository's settings off turns these off too. */
	if (!launch->trusted)
		json_object_set_new(all, "instructions",
		    json_pack("[o, o]", json_sprintf("%s/AGENTS.md", at->files),
			json_sprintf("%s/CLAUDE.md", at->files)));
	return all;
}

/* A gateway is taken to speak OpenAI's API. */
static json_t *
defaults(const struct strv *env)
{
	json_t *all = json_pack("{s:b}", "snapshot", false);

	if (strv_getenv(env, BASE_URL) != NULL)
		json_object_update_new(all,
		    json_pack("{s:[s], s:{s:{s:{s:s, s:s}}}}",
			"enabled_providers", "openai", "provider", "openai",
			"options", "baseURL", "{env:" BASE_URL "}", "apiKey",
			"{env:" KEY "}"));
	return all;
}

/* It serves its keys over HTTP, on the network that dev servers share. */
static void
lock_server(struct strv *env)
{
	char password[48 + 1];

	hex_random(password, sizeof(password));
	strv_setenv(env, "OPENCODE_SERVER_PASSWORD", password);
}

static void
environment(const struct launch *launch, const struct places *at,
    struct strv *env)
{
	strv_setenv(env, "OPENCODE_DISABLE_AUTOUPDATE", "1");
	strv_setenv(env, "OPENCODE_DISABLE_LSP_DOWNLOAD", "1");
	strv_setenv(env, "OPENCODE_DISABLE_MODELS_FETCH", "1");
	if (!launch->trusted)
		strv_setenv(env, "OPENCODE_DISABLE_PROJECT_CONFIG", "1");
	lock_server(env);
	profile_configure(env, SETTINGS, defaults(env), settings(launch, at));
}

const struct profile opencode_profile = {
	.id = "opencode",
	.name = "OpenCode",
	.packages = ARGV(PACKAGE "@1.19.5"),
	.hosts = ARGV("opencode.ai", "models.opencode.ai", "api.anthropic.com",
	    "api.openai.com", "chatgpt.com", "auth.openai.com",
	    "openrouter.ai"),
	.credentials = ARGV(KEY, "ANTHROPIC_API_KEY", "OPENAI_API_KEY",
	    "OPENROUTER_API_KEY"),
	.base_url = BASE_URL,
	.loaders = ARGV("OPENCODE_CONFIG=", "OPENCODE_CONFIG_DIR="),
	.models_need_login = true,
	.settings = SETTINGS,
	.fittings = fittings,
	.wary_fittings = wary_fittings,
	.command = command,
	.login = login,
	.login_port = 1455,
	.environment = environment,
	.asking_mode = "build",
	.planning = { "mode", "plan" },
};
