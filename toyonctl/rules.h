/* What allow and revoke share. */

#ifndef TOYONCTL_RULES_H
#define TOYONCTL_RULES_H

#include "toyonctl/api.h"

#define RULES_HELP                                                           \
	"\n"                                                                 \
	"  host NAME[:PORT]  example.com, localhost:5432, '*.example.com', " \
	"or '*' for\n"                                                       \
	"                    any public host; no port means 80 and 443\n"    \
	"  mute NAME         keep refusing a host, but not in the "          \
	"transcript\n"                                                       \
	"  read PATH         a file or folder of the machine\n"              \
	"  write PATH        the same, writable\n"                           \
	"  socket PATH       a Unix socket\n"                                \
	"  env NAME          a variable of the daemon's environment"

/* For the rule that the command line names.  Refuses one that it does not. */
struct request rules_request(const struct args *, const char *method);

void rules_show(const char *done, json_t *rule);

#endif
