/*
 * One connection to the whole front: the relay, libmicrohttpd and WebSockets.
 * After a byte for the setting come pieces, each ended by a line "~~".  A piece
 * that begins with < is from the dev server, with ! the server's end, with . a
 * wait, and with anything else from the client.
 */

#include <sys/socket.h>

#include <sodium.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/text.h"
#include "regress/fuzz/http.h"
#include "regress/fuzz/peers.h"
#include "toyond/front/bearer.h"
#include "toyond/front/config.h"
#include "toyond/front/engine.h"
#include "toyond/front/relay.h"
#include "toyond/front/site.h"

#define TOKEN "70ce70ce70ce70ce70ce70ce70ce70ce70ce70ce70ce70ce70ce70ce70ce70ce"

static struct gate_config config;
static struct peer engine, previews;
static bool inside;
static int server = -1;
static struct buf served;

/* What a dev server got is requests for itself, until one asks to upgrade. */
static void
end_server(void)
{
	struct bytes rest;
	struct http m;

	peer_drain(server, &served);
	rest = (struct bytes){ buf_str(&served), served.len };
	for (bool more = true; more; http_free(&m))
		if ((more = http_take(&rest, HTTP_ASKS, &m))) {
			http_ensure_local(&m);
			more = http_count(&m, "upgrade") == 0;
		}
	buf_free(&served);
	fd_close(&server);
}

static int
new_server(void)
{
	int pair[2];

	end_server();
	ENSURE(fd_socketpair(pair) == 0 && fd_nonblock(pair[1]) == 0);
	server = pair[0];
	return pair[1];
}

static void
be_previews(struct peer *p, struct msg *m)
{
	struct msg answer = msg_new(MSG_PREVIEW, m->id);
	const char *name = msg_get_str(m);

	if (m->type != MSG_PREVIEW_ASK)
		return;
	ENSURE((*msg_get_str(m) != '\0') == inside);
	if (!text_starts(name, "web-")) {
		peer_sayf(p, "PREVIEW %u\tu%d\tu0\ts<b>", m->id,
		    PREVIEW_FAILED);
		return;
	}
	answer.fd = new_server();
	msg_put_u32(&answer, PREVIEW_UP);
	msg_put_u32(&answer, 3000);
	msg_put_str(&answer, "");
	chan_send(p->chan, &answer);
}

/* Only a ticket comes through without the token, and nothing from inside. */
static void
take_request(struct peer *p, struct msg *m)
{
	const char *token, *method, *path;
	struct strv query = { 0 };
	size_t len;

	msg_get_u32(m);
	token = msg_get_str(m);
	method = msg_get_str(m);
	path = msg_get_str(m);
	msg_get_strv(m, &query);
	msg_get_bytes(m, &len);
	ENSURE(msg_end(m) && query.n % 2 == 0 && !inside);
	ENSURE(strcmp(token, TOKEN) == 0 || strcmp(path, "/session") == 0);
	strv_free(&query);

	if (strcmp(method, STREAM_METHOD) == 0 && strcmp(path, "/events") == 0)
		peer_sayf(p, "STREAM_BEGUN %u\tu0\tU0\tU0\tf", m->id);
	else if (strcmp(path, "/wait") != 0)
		peer_sayf(p, "REPLY %u\tu200\ts" REPLY_JSON "\ts{}\tU0\tU0",
		    m->id);
}

static void
be_engine(struct peer *p, struct msg *m)
{
	if (m->type == MSG_PREVIEWS)
		peer_take(&previews, msg_take_fd(m));
	else if (m->type == MSG_REQUEST)
		take_request(p, m);
	else if (m->type == MSG_MCP_REQUEST)
		peer_sayf(p, "REPLY %u\tu202\ts" REPLY_JSON "\ts\tU0\tU0",
		    m->id);
}

static void
start(void)
{
	unsigned char hash[crypto_generichash_BYTES];

	engine.hear = be_engine;
	previews.hear = be_previews;
	site_init();
	config_init(&config);
	engine_meet(peer_connect(&engine));
	crypto_generichash(hash, sizeof(hash), (const unsigned char *)TOKEN,
	    TOKEN_LEN, NULL, 0);
	ENSURE(bearer_set_hash(hash, sizeof(hash)));
}

static void
play(struct bytes piece, int client)
{
	struct buf text = { 0 };
	unsigned from = fuzz_byte(&piece);

	http_add_cookies(&text, piece, &config);
	if (from == '!')
		end_server();
	else if (from == '.')
		peer_pass_time();
	else
		send(from == '<' ? server : client, buf_str(&text), text.len,
		    MSG_DONTWAIT);
	buf_free(&text);
}

FUZZ_FORKED(front)
{
	struct bytes input = { data, len };
	unsigned setting = fuzz_byte(&input);
	struct buf got = { 0 };
	int pair[2];

	config = http_gate(setting & 3);
	inside = setting & 4;
	start();
	ENSURE(fd_socketpair(pair) == 0 && fd_nonblock(pair[1]) == 0);
	relay_serve(pair[1], &config, inside ? "one" : NULL);

	while (input.len > 0) {
		play(fuzz_cut_bytes(&input, "\n~~\n"), pair[0]);
		peer_settle();
		peer_drain(pair[0], &got);
	}
	ENSURE(got.len == 0 || text_starts(got.data, "HTTP/1.1 "));
	close(pair[0]);
	end_server();
	peer_settle();
	ENSURE(engine.chan != NULL);
	buf_free(&got);
}
