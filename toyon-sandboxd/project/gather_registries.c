/* Finding the hosts that an install needs, and the user's tokens for them. */

#include <stdlib.h>
#include <string.h>

#include "lib/file.h"
#include "lib/terms/host.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/project/gather.h"
#include "toyon-sandboxd/tools/tokens.h"

#define LOCKFILE_MAX (64 * MB)
#define HOSTS_MAX 64

/* A URL counts if this is on its line: others are of sponsors and manuals. */
static const struct {
	const char *file, *sign;
} sources[] = {
	{ "package-lock.json", "\"resolved\"" },
	{ "npm-shrinkwrap.json", "\"resolved\"" },
	{ "yarn.lock", "  resol" },
	{ "pnpm-lock.yaml", "resolution:" },
	{ "bun.lock", "[\"" },
	{ ".npmrc", "registry" },
	{ ".yarnrc.yml", "npmRegistryServer" },
	{ "uv.lock", " = \"" },
	{ "poetry.lock", "url = " },
	{ "Pipfile.lock", "\"url\"" },
	{ "requirements.txt", "" },
	{ "Gemfile.lock", "remote:" },
	{ "Cargo.lock", "source = \"git+" },
	{ "Cargo.lock", "source = \"sparse+" },
};

static const char *const layouts[] = { "app/layout.tsx", "app/layout.js",
	"app/layout.jsx", "src/app/layout.tsx", "src/app/layout.js",
	"src/app/layout.jsx", "pages/_app.tsx", "pages/_app.js",
	"pages/index.tsx", "pages/index.js" };

/* Python's registries have the password in the URL. */
static const char *const index_variables[] = { "PIP_INDEX_URL",
	"PIP_EXTRA_INDEX_URL", "UV_INDEX", "UV_INDEX_URL", "UV_DEFAULT_INDEX",
	"UV_EXTRA_INDEX_URL" };

static char *
read_text(const struct spec *spec, const char *name)
{
	struct buf text = { 0 };

	if (file_read(xasprintf("%s/%s", spec->root, name), &text,
		LOCKFILE_MAX) == -1)
		buf_free(&text);
	return buf_take(&text);
}

/* The start of the first web URL on a line, up to its path, or NULL. */
static char *
origin_in(const char *line)
{
	const char *url = strstr(line, "https://"), *host;

	if (url == NULL && (url = strstr(line, "http://")) == NULL)
		return NULL;
	host = strstr(url, "//") + 2;
	return xstrndup(url,
	    (size_t)(host - url) + strcspn(host, "/\"' \t\r,}#?"));
}

static void
add_hosts(struct strv *found, const char *file, char *text, const char *sign)
{
	struct strv seen = { 0 };
	char *line, *origin, *rule;

	while ((line = strsep(&text, "\n")) != NULL && seen.n < HOSTS_MAX) {
		line[strcspn(line, "#;")] = '\0';
		if (strstr(line, sign) == NULL ||
		    (origin = origin_in(line)) == NULL)
			continue;
		if (!strv_has(&seen, origin) &&
		    (rule = host_rule_of_url(origin)) != NULL)
			findings_add(found, FOUND_HOST, rule, file);
		strv_add_once(&seen, origin);
		free(origin);
	}
}

static void
add_font_hosts(const struct spec *spec, struct strv *found)
{
	for (size_t i = 0; i < nitems(layouts); i++)
		if (strstr(read_text(spec, layouts[i]), "next/font/google") !=
		    NULL) {
			findings_add(found, FOUND_HOST,
			    "fonts.googleapis.com:443", layouts[i]);
			findings_add(found, FOUND_HOST, "fonts.gstatic.com:443",
			    layouts[i]);
		}
}

static void
add_variables(const struct spec *spec, struct strv *found, const char *file)
{
	struct strv names = { 0 };

	tokens_variables(read_text(spec, file), &names);
	STRV_FOREACH(name, &names)
		findings_add(found, FOUND_TOKEN, xasprintf("$%s", name), file);
}

static void
add_index_variables(struct strv *found)
{
	for (size_t i = 0; i < nitems(index_variables); i++) {
		const char *url = getenv(index_variables[i]);

		if (url != NULL && strchr(url, '@') != NULL)
			findings_add(found, FOUND_TOKEN,
			    xasprintf("$%s", index_variables[i]),
			    "your environment");
	}
}

static void
add_npm_tokens(struct strv *found, const char *manifest)
{
	struct strv held = { 0 }, chosen = { 0 };

	tokens_survey(manifest, &held, &chosen);
	STRV_FOREACH(rule, &held)
		if (strv_has(&chosen, rule) ||
		    findings_get(found, FOUND_HOST, rule) != NULL)
			findings_add(found, FOUND_TOKEN, rule, "your .npmrc");
}

void
gather_registries(const struct spec *spec, struct strv *found)
{
	const char *manifest = findings_get(found, FOUND_FILE, "package.json");

	for (size_t i = 0; i < nitems(sources); i++)
		add_hosts(found, sources[i].file,
		    read_text(spec, sources[i].file), sources[i].sign);
	add_variables(spec, found, ".npmrc");
	add_variables(spec, found, ".yarnrc.yml");

	if (manifest != NULL) {
		add_npm_tokens(found, manifest);
		add_font_hosts(spec, found);
	}
	if (findings_get(found, FOUND_FILE, "requirements.txt") != NULL ||
	    findings_get(found, FOUND_FILE, "pyproject.toml") != NULL)
		add_index_variables(found);
}
