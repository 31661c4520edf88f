/* What a project's env files say about the services that it uses. */

#include <stdlib.h>
#include <string.h>

#include "lib/terms/host.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/engine/project/envfile.h"

#define VARIABLES_MAX 1000

/* A scheme may go on, as postgresql+psycopg does, so longer ones come first. */
static const struct scheme {
	const char *name;
	const char *port;
	bool database;
} schemes[] = {
	{ "https", "443" },
	{ "http", "80" },
	{ "wss", "443" },
	{ "ws", "80" },
	{ "postg", "5432", true },
	{ "mysql", "3306", true },
	{ "mariadb", "3306", true },
	{ "mongodb", "27017", true },
	{ "sqlserver", "1433", true },
	{ "mssql", "1433", true },
	{ "redis", "6379" },
	{ "amqps", "5671" },
	{ "amqp", "5672" },
	{ "smtps", "465" },
	{ "smtp", "25" },
	{ "nats", "4222" },
};

static const char *const database_names[] = { "DB_NAME", "DB_DATABASE",
	"DATABASE_NAME", "PGDATABASE", "POSTGRES_DB", "MYSQL_DATABASE" };

static char *
unquote(const char *value)
{
	const char *comment = strstr(value, " #");
	size_t len = comment != NULL ? (size_t)(comment - value) :
				       strlen(value);

	if (*value == '"' || *value == '\'')
		return xstrndup(value + 1,
		    strcspn(value + 1, (char[]){ *value, '\0' }));
	while (len > 0 && strchr(" \t", value[len - 1]) != NULL)
		len--;
	return xstrndup(value, len);
}

void
envfile_parse(const char *text, struct strv *env)
{
	struct strv lines = { 0 };

	strv_split(&lines, text_after_bom(text), "\r\n");
	STRV_FOREACH(whole, &lines) {
		const char *line = whole + strspn(whole, " \t"), *rest;
		char *name, *value;

		if (text_starts(line, "export "))
			line += strlen("export ");
		name = xstrndup(line, strcspn(line, "= \t"));
		rest = line + strlen(name);
		rest += strspn(rest, " \t");
		if (text_is_id(name) && *rest == '=' &&
		    env->n < VARIABLES_MAX) {
			value = unquote(rest + 1 + strspn(rest + 1, " \t"));
			strv_setenv(env, name, value);
			free(value);
		}
		free(name);
	}
	strv_free(&lines);
}

static const struct scheme *
scheme_of(const char *value)
{
	if (text_starts(value, "jdbc:"))
		value += strlen("jdbc:");
	if (!text_starts(value + strcspn(value, ":"), "://"))
		return NULL;

	for (size_t i = 0; i < nitems(schemes); i++)
		if (text_starts(value, schemes[i].name))
			return &schemes[i];
	return NULL;
}

/* A name with no dot is a container's, which means nothing out here. */
static void
add_rule(struct strv *rules, const char *host, const char *port)
{
	const char *colon = strrchr(host, ':'), *why;
	bool has_port = colon != NULL && strchr(colon, ']') == NULL;
	char *text = has_port ? xstrdup(host) : xasprintf("%s:%s", host, port);
	char *rule = host_rule_clean(text, &why);

	if (rule != NULL && !host_rule_is_wildcard(rule) &&
	    !text_starts(rule, "0.0.0.0") &&
	    (strpbrk(rule, ".[") != NULL || text_starts(rule, "localhost:")))
		strv_add_once(rules, rule);
	free(rule);
	free(text);
}

/*
 * A password may hold anything, so the host follows the last @ before a query.
 */
static void
add_url(struct strv *rules, const char *url, const struct scheme *scheme)
{
	const char *start = strstr(url, "://") + 3;
	size_t reach = strcspn(start, scheme->database ? "?" : "/?");
	const char *at = memrchr(start, '@', reach);
	char *host;

	start = at != NULL ? at + 1 : start;
	host = xstrndup(start, strcspn(start, "/?#;, "));
	add_rule(rules, host, scheme->port);
	free(host);
}

static void
add_pair(struct strv *rules, const struct strv *env, const char *name,
    const char *host)
{
	char *partner = xasprintf("%.*sPORT",
	    (int)(strlen(name) - strlen("HOST")), name);
	const char *port = strv_getenv(env, partner);

	if (port == NULL &&
	    (text_starts(name, "PG") || text_starts(name, "POSTGRES")))
		port = "5432";
	add_rule(rules, host, port != NULL ? port : "");
	free(partner);
}

void
envfile_hosts(const struct strv *env, struct strv *rules)
{
	STRV_FOREACH(entry, env) {
		char *name = xstrndup(entry, strcspn(entry, "="));
		const char *value = entry + strlen(name) + 1;
		const struct scheme *scheme = scheme_of(value);

		/* HOST alone is where the project's own server listens. */
		if (scheme != NULL)
			add_url(rules, value, scheme);
		else if (text_ends(name, "HOST") && strcmp(name, "HOST") != 0)
			add_pair(rules, env, name, value);
		free(name);
	}
}

void
envfile_databases(const struct strv *env, struct strv *names)
{
	STRV_FOREACH(entry, env) {
		char *name = xstrndup(entry, strcspn(entry, "="));
		const char *value = entry + strlen(name) + 1;
		const struct scheme *scheme = scheme_of(value);
		bool chooses = scheme != NULL && scheme->database;

		for (size_t i = 0; i < nitems(database_names); i++)
			chooses |= strcmp(name, database_names[i]) == 0 &&
			    *value != '\0' && strstr(value, ".sqlite") == NULL;
		if (chooses)
			strv_add_once(names, name);
		free(name);
	}
}
