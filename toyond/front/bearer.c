/* Knowing the machine's token, of which the front has only a hash. */

#include <sodium.h>
#include <string.h>
#include <strings.h>

#include "toyond/front/api.h"
#include "toyond/front/bearer.h"
#include "toyond/front/config.h"
#include "toyond/front/socket.h"

#define BEARER "Bearer "

static unsigned char token_hash[crypto_generichash_BYTES];

/* A new engine says the same again. */
bool
bearer_set_hash(const void *hash, size_t len)
{
	if (len != sizeof(token_hash))
		return false;
	if (memcmp(token_hash, hash, len) != 0) {
		socket_close_all(FRAMES_GOING_AWAY, "the token was replaced");
		config_set_token_hash(hash, len);
		api_dismiss_users();
	}
	memcpy(token_hash, hash, len);
	return true;
}

bool
bearer_is_token(const char *text)
{
	unsigned char hash[sizeof(token_hash)];

	crypto_generichash(hash, sizeof(hash), (const unsigned char *)text,
	    strlen(text), NULL, 0);
	return sodium_memcmp(hash, token_hash, sizeof(hash)) == 0;
}

const char *
bearer_of(struct MHD_Connection *c)
{
	const char *text = MHD_lookup_connection_value(c, MHD_HEADER_KIND,
	    "Authorization");

	if (text == NULL || strncasecmp(text, BEARER, strlen(BEARER)) != 0)
		return NULL;
	return text + strlen(BEARER);
}
