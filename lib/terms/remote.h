/* Remote access, as the engine tells it to the front. */

#ifndef LIB_REMOTE_H
#define LIB_REMOTE_H

#include "lib/ipc/msg.h"
#include "lib/terms/host.h"

#define REMOTE_FIRST_PORT 10001
#define REMOTE_PORTS 8

/* It leaves room for a preview's label. */
#define REMOTE_NAME_MAX (HOST_MAX - 64)

/* Where previews are. */
enum remote_form {
	REMOTE_OFF,
	REMOTE_SUBDOMAINS,
	REMOTE_ON_PORTS,
	REMOTE_FORMS
};

/* { 0 } lets nobody in. */
struct remote {
	enum remote_form form;
	char name[REMOTE_NAME_MAX + 1];
	char lent[REMOTE_PORTS][64]; /* each port's SERVER-SECRET, or "" */
};

void remote_put(struct msg *, const struct remote *);

/* Returns false if what was read is not sound. */
bool remote_get(struct msg *, struct remote *);

/* Its one spelling, to be freed, or NULL if it cannot be the remote name. */
char *remote_clean_name(const char *);

#endif
