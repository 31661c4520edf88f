/* Secrets and digests, in hexadecimal digits. */

#ifndef LIB_HEX_H
#define LIB_HEX_H

#include <stddef.h>

/* Fills a string of this size, which is odd, with random digits. */
void hex_random(char *text, size_t size);

/* BLAKE2b, in 32 or 64 digits.  The caller frees. */
char *hex_digest(const void *, size_t len, size_t digits);

#endif
