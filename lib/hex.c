/* Secrets and digests, in hexadecimal digits. */

#include <sodium.h>
#include <stdlib.h>

#include "lib/hex.h"
#include "lib/xmalloc.h"

void
hex_random(char *text, size_t size)
{
	unsigned char *bytes = xcalloc(size / 2, 1);

	arc4random_buf(bytes, size / 2);
	sodium_bin2hex(text, size, bytes, size / 2);
	sodium_memzero(bytes, size / 2);
	free(bytes);
}

char *
hex_digest(const void *bytes, size_t len, size_t digits)
{
	unsigned char hash[crypto_generichash_BYTES];

	crypto_generichash(hash, digits / 2, bytes, len, NULL, 0);
	return sodium_bin2hex(xcalloc(digits + 1, 1), digits + 1, hash,
	    digits / 2);
}
