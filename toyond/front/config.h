/*
 * What the gate goes by.  A change also ends the connections that it would not
 * have let in.
 */

#ifndef FRONT_CONFIG_H
#define FRONT_CONFIG_H

#include "toyond/front/gate.h"

/* It must last. */
void config_init(struct gate_config *);

/* The origins of remote previews, each after a space.  The caller frees. */
char *config_remote_previews(void);

/* Of a new token, from which the cookies' key is derived. */
void config_set_token_hash(const void *, size_t len);

/* Takes a MSG_REMOTE. */
bool config_handle_remote(void *arg, struct msg *);

/* With no engine, nobody would say that the policy has changed. */
void config_forget_remote(void);

#endif
