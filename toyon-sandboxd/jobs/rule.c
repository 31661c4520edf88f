/* The job that checks a path before a rule is made for it. */

#include <errno.h>
#include <string.h>

#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/jobs/job.h"
#include "toyon-sandboxd/walls/look.h"
#include "toyon-sandboxd/walls/rules.h"
#include "toyon-sandboxd/walls/table.h"

static enum rule_kind
kind_named(const char *name)
{
	enum rule_kind kind = rule_kind_find(name);

	if (!rule_kind_is_path(kind))
		job_fail("a rule for a path is read, write or socket");
	return kind;
}

static const char *
resolve(const struct spec *spec, const char *path)
{
	struct strv links = { 0 };
	const char *real;

	if (strcmp(path, "~") == 0 || text_starts(path, "~/"))
		path = xasprintf("%s%s", home_user(), path + 1);
	if (*path != '/')
		job_fail("%s is a relative path; give the whole of it", path);
	if ((real = look_resolve(path, &links)) == NULL)
		job_fail("cannot allow %s: %s", path, strerror(errno));

	STRV_FOREACH(link, &links)
		if (table_is_exposed(spec, link))
			job_fail("cannot allow %s: a sandbox could have made "
				 "the link %s; if you mean %s, name that",
			    path, link, real);
	return real;
}

void
job_rule(const struct spec *spec, const struct strv *args)
{
	enum rule_kind kind = kind_named(args->v[0]);
	const char *path = resolve(spec, args->v[1]);
	const char *refusal = rules_refusal(spec, kind, path);
	mode_t type = look_type(path);

	if (refusal != NULL)
		job_fail("no rule can open %s%s: %s", path,
		    kind == RULE_WRITE ? " for writing" : "", refusal);
	if (kind == RULE_SOCKET && type != S_IFSOCK && type != S_IFDIR)
		job_fail("%s is neither a socket nor a folder of them", path);
	if (kind != RULE_SOCKET && type == S_IFSOCK)
		job_fail("%s is a socket; use toyonctl allow socket", path);
	if (kind != RULE_SOCKET && type != S_IFREG && type != S_IFDIR)
		job_fail("%s is neither a file nor a folder", path);
	job_done(ARGV(path), -1);
}
