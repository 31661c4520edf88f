/* JSON-RPC with the chat's one agent, a message a line, over its streams. */

#ifndef TOYOND_CHAT_RPC_H
#define TOYOND_CHAT_RPC_H

#include "lib/json.h"

#define RPC_LINE_MAX (64 * MB)
#define RPC_VALUES_MAX 1000000 /* in one message */
#define RPC_QUEUE_MAX (32 * MB)

/* Handlers borrow what they are given, and never call rpc_close. */
struct rpc_method {
	const char *name;
	void (*request)(json_t *id, json_t *params); /* one of these two */
	void (*notification)(json_t *params);
};

struct rpc_peer {
	/* Ends in { NULL }.  Other requests get -32601. */
	const struct rpc_method *methods;
	void (*other_notification)(const char *method, json_t *params);

	/*
	 * Nothing more will be heard: why says what the agent did wrong, or is
	 * NULL if its output ended.  Called once, and never from a send.
	 */
	void (*lost)(const char *why);
};

/* Either error is NULL, or result is. */
typedef void rpc_answer_fn(json_t *result, json_t *error);

/* Takes our ends of the agent's three streams. */
void rpc_open(const int streams[3], const struct rpc_peer *);

/*
 * Handles what the agent had already written, then closes the streams and
 * forgets the calls that wait.  Returns the end of its error output, which the
 * caller frees.  It need not be open.
 */
char *rpc_close(void);

/* These free params or result. */
void rpc_call(const char *method, json_t *params, rpc_answer_fn *);
void rpc_notify(const char *method, json_t *params);
void rpc_reply(json_t *id, json_t *result);

#endif
