/* Titles and branch names, from the user's words.  The caller frees. */

#ifndef ENGINE_NAMING_H
#define ENGINE_NAMING_H

/* The start of the first line that has something on it; "" if none has. */
char *naming_title(const char *text);

/* toyon/WORDS-ID, from the ASCII letters and digits of a title, or of NULL. */
char *naming_branch(const char *title, const char *id);

#endif
