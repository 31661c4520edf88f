/* Titles and branch names, from the user's words.  The caller frees. */

#ifndef ENGINE_NAMING_H
#define ENGINE_NAMING_H

#define NAMING_PREFIX "toyon/" /* of every branch */

/* The start of the first line that has something on it; "" if none has. */
char *naming_title(const char *text);

/*
 * toyon/WORDS-ID, from the title's ASCII letters and digits.  It may be NULL.
 */
char *naming_branch(const char *title, const char *id);

#endif
