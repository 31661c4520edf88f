/* Fitting an app's Content-Security-Policy to Toyon's frame. */

#ifndef FRONT_CSP_H
#define FRONT_CSP_H

#define CSP "Content-Security-Policy"

/*
 * Replaces a field's value with one that has no say on who frames the page, and
 * that lets the script at this URL run.  nonce is NULL if no script is added.
 */
void csp_adjust(char **field, const char *url, const char *nonce);

#endif
