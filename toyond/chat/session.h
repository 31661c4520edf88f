/* The life of the chat's agent: started on demand, prompted, stopped. */

#ifndef TOYOND_CHAT_SESSION_H
#define TOYOND_CHAT_SESSION_H

#include "toyond/chat/conversation.h"

struct session_end {
	const char *why; /* NULL if there is nothing to tell */
	bool failure;
	bool was_ready;
	bool again; /* it was ended only to be started anew */
};

/* None of these is called from session_want, _prompt or _cancel. */
struct session_listener {
	void (*ready)(void);

	/* With the agent's reason for stopping, or else with its error. */
	void (*answered)(const char *reason, const char *error);

	/* A prompt that was not answered never will be. */
	void (*ended)(const struct session_end *);
};

/* Both must last. */
void session_init(struct conversation *, const struct session_listener *);

/*
 * Whether the agent can be prompted now.  If not, ready or ended will be
 * called; it is started unless it is starting or ending already.
 */
bool session_want(void);

/* One at a time.  Takes the array of ACP content blocks. */
void session_prompt(json_t *blocks, bool is_command);

/*
 * Takes back its cards.  If it is in a turn, asks it to end that, and has it
 * stopped if it does not.
 */
void session_cancel(void);

bool session_takes_pictures(void);

/* If it is ready, has it stopped with all that it runs. */
void session_stop(void);

/* The same, and the turn fails with that reason. */
void session_fail(const char *why);

/* Has it stopped before the next turn, which then gets a new one. */
void session_expire(void);

/* What the engine says of the agent.  false means that it is out of order. */
bool session_stream(uint32_t number, int fd);
bool session_started(int door);
bool session_ended(const char *why, bool failure, bool again);

#endif
