/*
 * The user's registries, mirrors and certificates, without their secrets.
 *
 * Proxy variables are left out on purpose: the way out of a sandbox needs none,
 * and egress uses the machine's proxy by itself.
 */

#include <stdlib.h>
#include <string.h>

#include "lib/file.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/tools/habitat.h"
#include "toyon-sandboxd/tools/mirrors.h"
#include "toyon-sandboxd/tools/sieve.h"

#define MAX_FILE MB
#define MAX_BUNDLE (4 * MB)

extern char **environ;

static const struct sieve_rule variables[] = {
	{ "", "npm_config_registry", SIEVE_REGISTRY },
	{ "", "npm_config_@*:registry", SIEVE_REGISTRY },
	{ "", "pnpm_config_registry", SIEVE_REGISTRY },
	{ "", "BUN_CONFIG_REGISTRY", SIEVE_REGISTRY },
	{ "", "COREPACK_NPM_REGISTRY", SIEVE_REGISTRY },
	{ "", "COREPACK_INTEGRITY_KEYS", SIEVE_PLAIN },
	{ "", "YARN_REGISTRY", SIEVE_REGISTRY },
	{ "", "YARN_NPM_REGISTRY_SERVER", SIEVE_REGISTRY },
	{ "", "PIP_INDEX_URL", SIEVE_REGISTRY },
	{ "", "PIP_EXTRA_INDEX_URL", SIEVE_REGISTRY },
	{ "", "PIP_FIND_LINKS", SIEVE_REGISTRY },
	{ "", "PIP_NO_INDEX", SIEVE_PLAIN },
	{ "", "PIP_TRUSTED_HOST", SIEVE_PLAIN },
	{ "", "UV_INDEX", SIEVE_REGISTRY },
	{ "", "UV_INDEX_URL", SIEVE_REGISTRY },
	{ "", "UV_DEFAULT_INDEX", SIEVE_REGISTRY },
	{ "", "UV_EXTRA_INDEX_URL", SIEVE_REGISTRY },
	{ "", "UV_NATIVE_TLS", SIEVE_PLAIN },
	{ "", "CARGO_REGISTRIES_*_INDEX", SIEVE_REGISTRY },
	{ "", "CARGO_REGISTRY_DEFAULT", SIEVE_PLAIN },
	{ "", "RUSTUP_TOOLCHAIN", SIEVE_PLAIN },
	{ "", "GOPROXY", SIEVE_REGISTRY },
	{ "", "GOSUMDB", SIEVE_REGISTRY },
	{ "", "GOPRIVATE", SIEVE_PLAIN },
	{ "", "GONOPROXY", SIEVE_PLAIN },
	{ "", "GONOSUMDB", SIEVE_PLAIN },
	{ "", "PLAYWRIGHT_DOWNLOAD_HOST", SIEVE_REGISTRY },

	{ "", "npm_config_cafile", SIEVE_CERTIFICATE },
	{ "", "AWS_CA_BUNDLE", SIEVE_CERTIFICATE },
	{ "", "CARGO_HTTP_CAINFO", SIEVE_CERTIFICATE },
	{ "", "CURL_CA_BUNDLE", SIEVE_CERTIFICATE },
	{ "", "DENO_CERT", SIEVE_CERTIFICATE },
	{ "", "GIT_SSL_CAINFO", SIEVE_CERTIFICATE },
	{ "", "NIX_SSL_CERT_FILE", SIEVE_CERTIFICATE },
	{ "", "NODE_EXTRA_CA_CERTS", SIEVE_CERTIFICATE },
	{ "", "PIP_CERT", SIEVE_CERTIFICATE },
	{ "", "REQUESTS_CA_BUNDLE", SIEVE_CERTIFICATE },
	{ "", "SSL_CERT_FILE", SIEVE_CERTIFICATE },

	/* A folder may hold keys too, so it is named but not shown. */
	{ "", "SSL_CERT_DIR", SIEVE_PLAIN },
	{ NULL },
};

/* With the registries go the choices that make an install safer or alike. */
static const struct sieve_rule npm[] = {
	{ "", "registry", SIEVE_REGISTRY },
	{ "", "@*:registry", SIEVE_REGISTRY },
	{ "", "cafile", SIEVE_CERTIFICATE },
	{ "", "ca", SIEVE_PLAIN },
	{ "", "strict-ssl", SIEVE_PLAIN },
	{ "", "ignore-scripts", SIEVE_PLAIN },
	{ "", "min*-release-age", SIEVE_PLAIN },
	{ "", "legacy-peer-deps", SIEVE_PLAIN },
	{ "", "omit-lockfile-registry-resolved", SIEVE_PLAIN },
	{ "", "save-exact", SIEVE_PLAIN },
	{ NULL },
};

static const struct sieve_rule yarn[] = {
	{ "", "npmRegistryServer", SIEVE_REGISTRY },
	{ "npmScopes", "npmRegistryServer", SIEVE_REGISTRY },
	{ "", "httpsCaFilePath", SIEVE_CERTIFICATE },
	{ "", "enableScripts", SIEVE_PLAIN },
	{ "unsafeHttpWhitelist", "-", SIEVE_PLAIN },
	{ NULL },
};

static const struct sieve_rule bun[] = {
	{ "install", "registry", SIEVE_REGISTRY },
	{ "install.registry", "url", SIEVE_REGISTRY },
	{ "install.scopes", "*", SIEVE_REGISTRY },
	{ "install.scopes.*", "url", SIEVE_REGISTRY },
	{ "install", "cafile", SIEVE_CERTIFICATE },
	{ NULL },
};

static const struct sieve_rule pip[] = {
	{ "*", "index?url", SIEVE_REGISTRY },
	{ "*", "extra?index?url", SIEVE_REGISTRY },
	{ "*", "find?links", SIEVE_REGISTRY },
	{ "*", "no?index", SIEVE_PLAIN },
	{ "*", "trusted?host", SIEVE_PLAIN },
	{ "*", "cert", SIEVE_CERTIFICATE },
	{ NULL },
};

static const struct sieve_rule uv[] = {
	{ "*", "index-url", SIEVE_REGISTRY },
	{ "*", "extra-index-url", SIEVE_REGISTRY },
	{ "*", "find-links", SIEVE_REGISTRY },
	{ "*", "no-index", SIEVE_PLAIN },
	{ "index", "url", SIEVE_REGISTRY },
	{ "index", "name", SIEVE_PLAIN },
	{ "index", "default", SIEVE_PLAIN },
	{ "index", "explicit", SIEVE_PLAIN },
	{ "*", "native-tls", SIEVE_PLAIN },
	{ NULL },
};

static const struct sieve_rule cargo[] = {
	{ "source.*", "registry", SIEVE_REGISTRY },
	{ "source.*", "replace-with", SIEVE_PLAIN },
	{ "registries.*", "index", SIEVE_REGISTRY },
	{ "registry", "default", SIEVE_PLAIN },
	{ "http", "cainfo", SIEVE_CERTIFICATE },
	{ NULL },
};

/* mise's shims need the versions, but the same file may set secrets. */
static const struct sieve_rule mise[] = {
	{ "tools", "*", SIEVE_PLAIN },
	{ "tools.*", "version", SIEVE_PLAIN },
	{ NULL },
};

/*
 * Sources with one destination are joined, so the last has the last word.  The
 * system's files would be seen as they are, so each is covered by its own copy.
 */
static const struct source {
	const char *variable; /* moves the file, or with a name its folder */
	const char *path;
	const char *name;
	const char *inside; /* in the home, or NULL */
	enum sieve_syntax syntax;
	const struct sieve_rule *rules;
} sources[] = {
	/* npm looks for these under its prefix, which is another inside. */
	{ NULL, "/usr/etc/npmrc", "", ".npmrc", SIEVE_LINES, npm },
	{ NULL, "/usr/local/etc/npmrc", "", ".npmrc", SIEVE_LINES, npm },
	{ NULL, "/etc/npmrc", "", ".npmrc", SIEVE_LINES, npm },
	{ "NPM_CONFIG_USERCONFIG", ".npmrc", "", ".npmrc", SIEVE_LINES, npm },
	{ NULL, ".yarnrc", "", ".yarnrc", SIEVE_LINES, npm },
	{ NULL, ".yarnrc.yml", "", ".yarnrc.yml", SIEVE_YAML, yarn },
	{ NULL, ".bunfig.toml", "", ".bunfig.toml", SIEVE_TOML, bun },
	{ NULL, "/etc/xdg/pip/pip.conf", "", NULL, SIEVE_INI, pip },
	{ NULL, "/etc/pip.conf", "", NULL, SIEVE_INI, pip },
	{ NULL, ".pip/pip.conf", "", ".pip/pip.conf", SIEVE_INI, pip },
	{ "PIP_CONFIG_FILE", ".config/pip/pip.conf", "", ".config/pip/pip.conf",
	    SIEVE_INI, pip },
	{ NULL, "/etc/uv/uv.toml", "", NULL, SIEVE_TOML, uv },
	{ "UV_CONFIG_FILE", ".config/uv/uv.toml", "", ".config/uv/uv.toml",
	    SIEVE_TOML, uv },
	{ "CARGO_HOME", ".cargo", "/config", ".cargo/config", SIEVE_TOML,
	    cargo },
	{ "CARGO_HOME", ".cargo", "/config.toml", ".cargo/config.toml",
	    SIEVE_TOML, cargo },
	{ "GOENV", ".config/go/env", "", ".config/go/env", SIEVE_LINES,
	    variables },
	{ "MISE_CONFIG_DIR", ".config/mise", "/config.toml",
	    ".config/mise/config.toml", SIEVE_TOML, mise },
};

struct settings {
	struct strv env;
	struct strv files; /* as an environment: path from the home=text */
	struct sieve_needs needs;
};

static void
gather_variable(struct settings *settings, const char *entry)
{
	char *name = xstrndup(entry, strcspn(entry, "="));
	const struct sieve_rule *rule = sieve_match(variables, "", name);
	const char *value = rule == NULL ? NULL : getenv(name);
	struct buf clean = { 0 };

	if (value != NULL) {
		sieve_value(&clean, value, rule->kind, &settings->needs);
		strv_setenv(&settings->env, name, buf_str(&clean));
	}
	buf_free(&clean);
	free(name);
}

static void
gather_file(struct settings *settings, const struct source *source)
{
	char *place = habitat_find(source->variable, source->path);
	char *path = xasprintf("%s%s", place, source->name);
	struct buf text = { 0 }, clean = { 0 };
	const char *before;

	if (file_read(path, &text, MAX_FILE) == 0)
		sieve_file(&clean, buf_str(&text), source->syntax,
		    source->rules, &settings->needs);
	if (text.len > 0 && source->path[0] == '/')
		strv_setenv(&settings->files, source->path, buf_str(&clean));
	if (clean.len > 0 && source->inside != NULL) {
		before = strv_getenv(&settings->files, source->inside);
		buf_free(&text);
		buf_addf(&text, "%s%s", before ? before : "", clean.data);
		strv_setenv(&settings->files, source->inside, text.data);
	}
	buf_free(&clean);
	buf_free(&text);
	free(path);
	free(place);
}

static void
gather(struct settings *settings)
{
	for (char **entry = environ; *entry != NULL; entry++)
		gather_variable(settings, *entry);
	for (size_t i = 0; i < nitems(sources); i++)
		gather_file(settings, &sources[i]);
}

static void
settings_free(struct settings *settings)
{
	strv_free(&settings->env);
	strv_free(&settings->files);
	strv_free(&settings->needs.hosts);
	strv_free(&settings->needs.certificates);
}

/* A bundle may double as a client's identity, and that one stays outside. */
static void
show_bundle(struct boundary *boundary, const char *path)
{
	struct buf text = { 0 };

	if (path[0] == '/' && file_read(path, &text, MAX_BUNDLE) == 0 &&
	    strstr(buf_str(&text), "-----BEGIN ") != NULL &&
	    strstr(buf_str(&text), "PRIVATE KEY-----") == NULL)
		boundary_show(boundary, path, "certificates that you trust");
	buf_free(&text);
}

/*
 * nvm refuses to work if it sees a prefix in a variable or in ~/.npmrc.  Where
 * a rule opens the real ~/.npmrc, ours must not take its place.
 */
static void
set_npm_prefix(struct settings *settings, const char *prefix, bool opened)
{
	const char *name = ".config/npm/npmrc";
	const char *usual = strv_getenv(&settings->files, ".npmrc");
	char *text = xasprintf("%sprefix=%s\n", usual ? usual : "", prefix);
	char *path = habitat_in_home(name);

	strv_setenv(&settings->files, name, text);
	strv_setenv(&settings->env,
	    opened ? "npm_config_globalconfig" : "npm_config_userconfig", path);
	free(path);
	free(text);
}

static void
make_file(struct boundary *boundary, const char *entry)
{
	char *name = xstrndup(entry, strcspn(entry, "="));
	char *path = name[0] == '/' ? realpath(name, NULL) :
				      habitat_in_home(name);

	if (path != NULL)
		boundary_file(boundary, path, entry + strlen(name) + 1);
	free(path);
	free(name);
}

void
mirrors_furnish(struct boundary *boundary, const char *prefix)
{
	struct settings settings = { 0 };

	gather(&settings);
	set_npm_prefix(&settings, prefix, boundary_opens(boundary, ".npmrc"));

	strv_extend(boundary_env(boundary), strv_list(&settings.env));
	STRV_FOREACH(entry, &settings.files)
		make_file(boundary, entry);
	STRV_FOREACH(path, &settings.needs.certificates)
		show_bundle(boundary, path);
	settings_free(&settings);
}

void
mirrors_hosts(struct strv *hosts)
{
	struct settings settings = { 0 };

	gather(&settings);
	STRV_FOREACH(host, &settings.needs.hosts)
		strv_add_once(hosts, host);
	settings_free(&settings);
}
