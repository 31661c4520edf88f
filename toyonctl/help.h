/* Help, made from the table of commands. */

#ifndef TOYONCTL_HELP_H
#define TOYONCTL_HELP_H

#include "toyonctl/cmd.h"

void help_all(void);
void help_command(const struct cmd *);

#endif
