/* What the commands that list an agent's offers share. */

#ifndef TOYONCTL_OFFERS_H
#define TOYONCTL_OFFERS_H

#define OFFERS_NOT_YET                                                      \
	"The agent has not yet said what it offers.  A message starts it, " \
	"and so does toyonctl model --start.\n"

#endif
