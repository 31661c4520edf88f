/* Remote access, as the engine tells it to the front. */

#include <arpa/inet.h>

#include <stdlib.h>
#include <string.h>

#include "lib/terms/remote.h"

void
remote_put(struct msg *m, const struct remote *r)
{
	msg_put_u32(m, r->form);
	msg_put_str(m, r->name);
	for (size_t i = 0; i < REMOTE_PORTS; i++)
		msg_put_str(m, r->lent[i]);
}

static bool
get_text(struct msg *m, char *text, size_t size)
{
	return strlcpy(text, msg_get_str(m), size) < size;
}

bool
remote_get(struct msg *m, struct remote *r)
{
	bool fits;

	*r = (struct remote){ msg_get_below(m, REMOTE_FORMS) };
	fits = get_text(m, r->name, sizeof(r->name));
	for (size_t i = 0; i < REMOTE_PORTS; i++)
		fits &= get_text(m, r->lent[i], sizeof(r->lent[i]));
	return fits && (r->form == REMOTE_OFF) == (*r->name == '\0');
}

/* A browser shares no cookie with the subdomains of a name without a dot. */
char *
remote_clean_name(const char *text)
{
	char *name = host_clean(text, strlen(text));
	struct in_addr address;

	if (name != NULL && strlen(name) <= REMOTE_NAME_MAX && *name != '[' &&
	    strchr(name, '.') != NULL &&
	    inet_pton(AF_INET, name, &address) != 1)
		return name;
	free(name);
	return NULL;
}
