/*
 * Codex takes no lock to renew its login, and a refresh token is good once.
 * So while the login is due, those that start take turns: the first renews it,
 * and the rest find that done.
 */

#ifndef TOYOND_AGENTS_CODEX_REFRESH_H
#define TOYOND_AGENTS_CODEX_REFRESH_H

/*
 * Returns a descriptor to close once Codex has started, or -1 if nothing is due
 * or the wait was too long.
 */
int refresh_await_turn(const char *login_folder);

#endif
