/* What this chat is: the engine says once, before anything else. */

#ifndef TOYOND_CHAT_CONVERSATION_H
#define TOYOND_CHAT_CONVERSATION_H

#include "lib/ipc/proto.h"
#include "toyond/agents/profile.h"

struct conversation {
	char *agent;		       /* its id */
	const struct profile *profile; /* NULL unless it is built in */
	char *folder;
	enum mode mode;
	struct launch launch; /* of the agent that runs, or ran last */
	char *model;	      /* "" for the agent's own choice */
	char *effort;	      /* likewise */

	/* The agent's name for it, or "" until it has been sent a message. */
	char *session;
};

#endif
