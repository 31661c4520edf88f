/* The text of a systemd unit, and of a launchd agent. */

#include <stdlib.h>
#include <string.h>

#include "lib/file.h"
#include "lib/terms/home.h"
#include "lib/xmalloc.h"
#include "toyonctl/unit.h"

#define PLACE "@PREFIX@"

static const char packaged[] = {
#include "toyond/service/toyond.service.in.inc"
	0
};

/* For between double quotes. */
static void
add_quoted(struct buf *text, const char *value)
{
	for (; *value != '\0'; value++) {
		if (*value == '"' || *value == '\\')
			buf_adds(text, "\\");
		else if (*value == '%')
			buf_adds(text, "%");
		buf_add(text, value, 1);
	}
}

void
unit_systemd_variable(struct buf *text, const char *entry)
{
	buf_adds(text, "Environment=\"");
	add_quoted(text, entry);
	buf_adds(text, "\"\n");
}

char *
unit_systemd(const char *prefix, const struct strv *env)
{
	const char *place = strstr(packaged, PLACE);
	struct buf text = { 0 };

	buf_add(&text, packaged, (size_t)(place - packaged));
	add_quoted(&text, prefix);
	buf_adds(&text, place + strlen(PLACE));

	buf_adds(&text, "\n[Service]\n");
	STRV_FOREACH(entry, env)
		unit_systemd_variable(&text, entry);
	return buf_take(&text);
}

static void
add_xml(struct buf *text, const char *value, size_t len)
{
	for (size_t i = 0; i < len; i++)
		if (strchr("<>&", value[i]) != NULL)
			buf_addf(text, "&#%d;", value[i]);
		else
			buf_add(text, &value[i], 1);
}

void
unit_launchd_variable(struct buf *text, const char *entry)
{
	const char *value = strchr(entry, '=') + 1;

	buf_adds(text, "\t\t<key>");
	add_xml(text, entry, (size_t)(value - 1 - entry));
	buf_adds(text, "</key><string>");
	add_xml(text, value, strlen(value));
	buf_adds(text, "</string>\n");
}

/* Without Interactive, launchd throttles the daemon and all that it runs. */
char *
unit_launchd(const char *prefix, const struct strv *env)
{
	struct buf text = { 0 };

	buf_adds(&text,
	    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
	    "<plist version=\"1.0\">\n"
	    "<dict>\n"
	    "\t<key>Label</key><string>" UNIT_LABEL "</string>\n"
	    "\t<key>ProgramArguments</key>\n"
	    "\t<array><string>");
	add_xml(&text, prefix, strlen(prefix));
	buf_adds(&text,
	    "/bin/toyond</string><string>-d</string></array>\n"
	    "\t<key>RunAtLoad</key><true/>\n"
	    "\t<key>KeepAlive</key>\n"
	    "\t<dict><key>SuccessfulExit</key><false/></dict>\n"
	    "\t<key>ProcessType</key><string>Interactive</string>\n"
	    "\t<key>EnvironmentVariables</key>\n"
	    "\t<dict>\n");
	STRV_FOREACH(entry, env)
		unit_launchd_variable(&text, entry);
	buf_adds(&text, "\t</dict>\n</dict>\n</plist>\n");
	return buf_take(&text);
}

char *
unit_home(void)
{
	char *real = realpath(home_dir(), NULL);
	char *entry = xasprintf("TOYON_HOME=%s",
	    real != NULL ? real : home_dir());

	free(real);
	return entry;
}

bool
unit_serves(const char *path, unit_variable_fn *add_variable)
{
	struct buf text = { 0 }, line = { 0 };
	char *entry = unit_home();
	bool serves;

	add_variable(&line, entry);
	serves = file_read(path, &text, MB) == 0 &&
	    strstr(buf_str(&text), buf_str(&line)) != NULL;
	buf_free(&text);
	buf_free(&line);
	free(entry);
	return serves;
}
