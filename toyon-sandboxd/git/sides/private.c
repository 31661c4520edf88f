/* Making a git directory for a sandbox, as gitrepository-layout(5) has it. */

#include <string.h>

#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/config.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/sides/private.h"

void
private_create(const char *dir, const char *folder, const struct git *lender,
    const char *head, const char *config)
{
	const char *format = git_ask(lender, "rev-parse",
	    "--show-object-format", NULL);
	bool classic = strcmp(format, "sha1") == 0;
	struct buf text = { 0 };

	disk_mkdirs(xasprintf("%s/objects/info", dir));
	disk_mkdirs(xasprintf("%s/refs/heads", dir));
	disk_mkdirs(xasprintf("%s/hooks", dir));
	disk_mkdirs(xasprintf("%s/info", dir));

	config_add(&text, "core.repositoryFormatVersion", classic ? "0" : "1");
	if (!classic)
		config_add(&text, "extensions.objectFormat", format);
	config_add(&text, "core.bare", "false");
	config_add(&text, "core.worktree", folder);

	/* As git init finds it out. */
	if (disk_has(dir, "OBJECTS"))
		config_add(&text, "core.ignoreCase", "true");

	/* Upkeep would trade its own objects for borrowed ones. */
	config_add(&text, "gc.auto", "0");
	config_add(&text, "maintenance.auto", "false");
	buf_adds(&text, config);

	disk_write(xasprintf("%s/config", dir), buf_str(&text));
	disk_write(xasprintf("%s/HEAD", dir), xasprintf("%s\n", head));
	disk_write(xasprintf("%s/objects/info/alternates", dir),
	    xasprintf("%s/objects\n", lender->dir));
}
