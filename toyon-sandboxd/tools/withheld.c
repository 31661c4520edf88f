/*
 * Registries whose settings are not carried in.  Inside, such a tool would ask
 * the public registry for a private name, and take what a stranger put there.
 */

#include <stdlib.h>
#include <string.h>

#include "lib/file.h"
#include "toyon-sandboxd/tools/habitat.h"
#include "toyon-sandboxd/tools/tools.h"

#define JAVA                                                        \
	"repo.maven.apache.org repo1.maven.org plugins.gradle.org " \
	"plugins-artifacts.gradle.org"
#define RUBY "rubygems.org index.rubygems.org"

static const struct {
	const char *file; /* in the home */
	const char *sign; /* that it names a registry */
	const char *hosts;
} settings[] = {
	{ ".m2/settings.xml", "<url>", JAVA },
	{ ".gradle/init.gradle", "maven", JAVA },
	{ ".gradle/init.gradle.kts", "maven", JAVA },
	{ ".gradle/init.d", "maven", JAVA },
	{ ".gemrc", "://", RUBY },
	{ ".bundle/config", "BUNDLE_MIRROR__", RUBY },
	{ ".nuget/NuGet/NuGet.Config", "://", "api.nuget.org" },
};

/* Whether a line has the sign, and is not about a public registry itself. */
static bool
names_another(const char *path, const char *sign, const struct strv *hosts)
{
	struct strv lines = { 0 };
	struct buf text = { 0 };
	bool found = false;

	file_read(path, &text, 1 * MB);
	strv_split(&lines, buf_str(&text), "\n");
	STRV_FOREACH(line, &lines) {
		bool other = strstr(line, sign) != NULL;

		STRV_FOREACH(host, hosts)
			other = other && strstr(line, host) == NULL;
		found |= other;
	}
	strv_free(&lines);
	buf_free(&text);
	return found;
}

void
tools_withheld(struct strv *withheld)
{
	for (size_t i = 0; i < nitems(settings); i++) {
		char *path = habitat_in_home(settings[i].file);
		struct strv hosts = { 0 }, names = { 0 }, files = { 0 };

		strv_split(&hosts, settings[i].hosts, " ");
		strv_add(&files, path);
		file_list_visible(path, &names);
		STRV_FOREACH(name, &names)
			strv_addf(&files, "%s/%s", path, name);

		STRV_FOREACH(file, &files)
			if (names_another(file, settings[i].sign, &hosts))
				strv_extend(withheld, strv_list(&hosts));
		strv_free(&files);
		strv_free(&names);
		strv_free(&hosts);
		free(path);
	}
}
