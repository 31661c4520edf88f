/*
 * toyon-roles is the engine, egress or a chat, by the name that the parent
 * gives it.  The parent, which may start as root, has none of their code.
 */

#include <string.h>

#include "lib/log.h"
#include "toyond/roles/roles.h"

int
main(int argc, char **argv)
{
	const char *name = argc == 1 ? argv[0] : "";

	if (strcmp(name, "toyond: engine") == 0)
		engine_main();
	if (strcmp(name, "toyond: egress") == 0)
		egress_main();
	if (strcmp(name, "toyond: chat") == 0)
		chat_main();

	log_init("toyon-roles", false);
	fatalx("toyond starts this program; run toyonctl start");
}
