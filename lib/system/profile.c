/* Writing Seatbelt profiles, and those of the daemon's own processes. */

#include <string.h>

#include "lib/log.h"
#include "lib/system/profile.h"

static const struct {
	const char *promise;
	const char *rules;
} promised[] = {
	{ "stdio",
	    "(allow file-read-metadata file-test-existence)\n"
	    "(allow process-info* (target self))\n"
	    "(allow signal (target self))\n"
	    "(allow sysctl-read (sysctl-name-prefix \"hw.\"))\n"
	    "(allow system-socket (socket-domain AF_UNIX))\n" },

	/* What these two may open is a matter of what was unveiled. */
	{ "rpath", "" },
	{ "wpath", "" },

	/* Seatbelt does not tell these two apart. */
	{ "accept", "(allow network-inbound)\n" },
	{ "listen", "(allow network-inbound)\n" },
	{ "inet", "(allow network-outbound (remote ip))\n" },
};

static const struct {
	char permission;
	const char *promise; /* without which it is void */
	const char *rule;
} permitted[] = {
	{ 'r', "rpath", "(allow file-read* (subpath @))" },
	{ 'w', "wpath", "(allow file-write-data (subpath @))" },
	{ 'c', "wpath", "(allow file-write* (subpath @))" },
	{ 'x', "exec", "(allow process-exec (subpath @))" },
};

void
profile_begin(struct profile *p)
{
	buf_adds(&p->text,
	    "(version 1)\n"
	    "(deny default)\n"
	    "(deny process-info* nvram* iokit-get-properties)\n"

	    /* Both change a file through a descriptor that is read-only. */
	    "(deny system-fcntl (fcntl-command 80 110))\n");
}

/* Returns the number in its name. */
static size_t
parameter_for(struct profile *p, const char *path)
{
	size_t n = p->parameters.n;

	if (n > 0 && strcmp(p->parameters.v[n - 1], path) == 0)
		return n / 2 - 1;
	strv_addf(&p->parameters, "P%zu", n / 2);
	strv_add(&p->parameters, path);
	return n / 2;
}

void
profile_add(struct profile *p, const char *rule, const char *path)
{
	for (; *rule != '\0'; rule++)
		if (*rule == '@')
			buf_addf(&p->text, "(param \"P%zu\")",
			    parameter_for(p, path));
		else
			buf_add(&p->text, rule, 1);
	buf_adds(&p->text, "\n");
}

static void
add_promise(struct profile *p, const char *name)
{
	for (size_t i = 0; i < nitems(promised); i++)
		if (strcmp(promised[i].promise, name) == 0) {
			buf_adds(&p->text, promised[i].rules);
			return;
		}
	fatalx("no such promise: %s", name);
}

static void
add_permission(struct profile *p, const char *path, char permission,
    const struct strv *promises)
{
	for (size_t i = 0; i < nitems(permitted); i++)
		if (permitted[i].permission == permission) {
			if (strv_has(promises, permitted[i].promise))
				profile_add(p, permitted[i].rule, path);
			return;
		}
	fatalx("no such permission: %c", permission);
}

struct profile
profile_for_promises(const char *promises, const struct strv *unveiled)
{
	struct profile p = { 0 };
	struct strv names = { 0 };

	if (promises != NULL) {
		strv_split(&names, promises, " ");
		profile_begin(&p);
		STRV_FOREACH(name, &names)
			add_promise(&p, name);
	} else {
		strv_extend(&names, ARGV("rpath", "wpath", "exec"));
		buf_adds(&p.text,
		    "(version 1)\n"
		    "(allow default)\n"
		    "(deny file-read* file-write* process-exec)\n"
		    "(allow file-read-metadata)\n");
	}

	for (size_t i = 0; i + 1 < unveiled->n; i += 2)
		for (const char *c = unveiled->v[i + 1]; *c != '\0'; c++)
			add_permission(&p, unveiled->v[i], *c, &names);
	strv_free(&names);
	return p;
}

void
profile_free(struct profile *p)
{
	buf_free(&p->text);
	strv_free(&p->parameters);
}
