/* The file that holds the machine's token. */

#ifndef ENGINE_TOKEN_H
#define ENGINE_TOKEN_H

/*
 * Reads it, or makes it, and gives it to client_set_token.  The engine can do
 * so only before it is confined.  Fatal on failure.
 */
void token_load(void);

#endif
