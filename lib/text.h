/* Text that came from someone else.  The caller frees each char * returned. */

#ifndef LIB_TEXT_H
#define LIB_TEXT_H

#include <stdbool.h>
#include <stddef.h>

/* Puts U+FFFD for each NUL and each byte that is not UTF-8. */
char *text_repair(const char *, size_t len);

/*
 * The same, made safe for a terminal: control and direction-changing
 * characters are spelt out.  Newlines and tabs stay if multiline is set.
 */
char *text_visible(const char *, size_t len, bool multiline);

/*
 * For what the user approves: as multiline, and characters that show as nothing
 * or pass for a space are spelt out too.
 */
char *text_exposed(const char *);

/* text_repair, less a terminal's colours and cursor movements. */
char *text_plain(const char *, size_t len);

/* The word as a shell must be given it, in a command for the user to paste. */
char *text_quoted(const char *word);

bool text_starts(const char *text, const char *prefix);
bool text_ends(const char *text, const char *suffix);

/* Where the word is among so many names, or count.  A name may be NULL. */
size_t text_index(const char *word, const char *const *names, size_t count);

/* For a list that ends in NULL.  False if either is NULL. */
bool text_is_among(const char *word, const char *const *list);

/* Whether any of such a list is in the text, which may be NULL. */
bool text_has_any(const char *text, const char *const *words);

/* What follows a byte order mark, if the text starts with one. */
const char *text_after_bom(const char *);

/* len, or as much less as it takes not to cut a longer text in a character. */
size_t text_cut(const char *, size_t len);

/* Whether text_repair would leave it as it is. */
bool text_is_utf8(const char *, size_t len);

/* 1 to 64 letters, digits, dashes and underscores; no dash comes first. */
bool text_is_id(const char *);

#endif
