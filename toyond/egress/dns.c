/* Reading a DNS question and writing its answer, as RFC 1035 has them. */

#include <stdlib.h>
#include <string.h>

#include "lib/terms/host.h"
#include "toyond/egress/address.h"
#include "toyond/egress/dns.h"

#define HEAD_LEN 12
#define LABEL_MAX 63
#define NAME_LEN_MAX 255
#define TTL_SECONDS 30

enum flag {
	FLAG_RESPONSE = 0x8000,
	FLAG_OPCODE = 0x7800,
	FLAG_AUTHORITATIVE = 0x0400,
	FLAG_RECURSION_DESIRED = 0x0100,
	FLAG_RECURSION_AVAILABLE = 0x0080
};

enum code {
	CODE_OK = 0,
	CODE_BAD_FORMAT = 1,
	CODE_NO_SUCH_NAME = 3,
	CODE_NOT_IMPLEMENTED = 4
};

enum {
	CLASS_INTERNET = 1,
	TYPE_A = 1,
	TYPE_AAAA = 28,
	TYPE_ANY = 255,
	NAME_OF_QUESTION = 0xc000 | HEAD_LEN
};

struct question {
	char *name; /* clean, or NULL if it is no host's name */
	unsigned type;
	size_t len; /* after the head */
};

static unsigned
get16(const uint8_t *at)
{
	return (unsigned)at[0] << 8 | at[1];
}

static void
put16(struct buf *out, unsigned value)
{
	uint8_t bytes[] = { (uint8_t)(value >> 8), (uint8_t)value };

	buf_add(out, bytes, sizeof(bytes));
}

/* Returns where the name ends, or 0 if it is cut short or compressed. */
static size_t
read_name(const uint8_t *packet, size_t len, char **name)
{
	struct buf text = { 0 };
	size_t at = HEAD_LEN;
	bool plain = true;

	while (at < len && packet[at] != 0 && packet[at] <= LABEL_MAX &&
	    packet[at] < len - at) {
		/* A dot inside a label would read as two labels. */
		if (memchr(&packet[at + 1], '.', packet[at]) != NULL)
			plain = false;
		buf_add(&text, &packet[at + 1], packet[at]);
		buf_adds(&text, ".");
		at += 1U + packet[at];
	}

	/* With its final dot, the text cannot pass for an address. */
	*name = plain ? host_clean(buf_str(&text), text.len) : NULL;
	buf_free(&text);
	return at < len && packet[at] == 0 ? at + 1 : 0;
}

static enum code
read_question(const uint8_t *packet, size_t len, struct question *question)
{
	size_t end = read_name(packet, len, &question->name);

	if ((get16(&packet[2]) & FLAG_OPCODE) != 0)
		return CODE_NOT_IMPLEMENTED;
	if (get16(&packet[4]) != 1 || end == 0 ||
	    end > HEAD_LEN + NAME_LEN_MAX || len - end < 4)
		return CODE_BAD_FORMAT;

	question->type = get16(&packet[end]);
	question->len = end + 4 - HEAD_LEN;
	if (question->type == TYPE_ANY)
		question->type = TYPE_A;
	if (get16(&packet[end + 2]) != CLASS_INTERNET)
		return CODE_NOT_IMPLEMENTED;
	return question->name == NULL ? CODE_NO_SUCH_NAME : CODE_OK;
}

static bool
find_address(const struct question *question, struct names *names,
    const struct strv *rules, struct in6_addr *address)
{
	if (strcmp(question->name, "localhost") == 0) {
		if (question->type == TYPE_AAAA)
			return address_parse("::1", address);
		return question->type == TYPE_A &&
		    address_parse("127.0.0.1", address);
	}
	if (question->type != TYPE_A)
		return false;
	*address = names_address(names, question->name, rules);
	return true;
}

static void
put_record(struct buf *out, unsigned type, const struct in6_addr *address)
{
	size_t len;
	const void *bytes = address_bytes(address, &len);

	put16(out, NAME_OF_QUESTION);
	put16(out, type);
	put16(out, CLASS_INTERNET);
	put16(out, 0);
	put16(out, TTL_SECONDS);
	put16(out, (unsigned)len);
	buf_add(out, bytes, len);
}

void
dns_answer(const uint8_t *packet, size_t len, struct names *names,
    const struct strv *rules, struct buf *out)
{
	struct question question = { 0 };
	struct in6_addr address;
	enum code code;
	bool found;

	if (len < HEAD_LEN || (get16(&packet[2]) & FLAG_RESPONSE) != 0)
		return;
	code = read_question(packet, len, &question);
	found = code == CODE_OK &&
	    find_address(&question, names, rules, &address);

	put16(out, get16(&packet[0]));
	put16(out,
	    (get16(&packet[2]) & (FLAG_OPCODE | FLAG_RECURSION_DESIRED)) |
		FLAG_RESPONSE | FLAG_AUTHORITATIVE | FLAG_RECURSION_AVAILABLE |
		code);
	put16(out, question.len != 0);
	put16(out, found);
	put16(out, 0);
	put16(out, 0);
	buf_add(out, &packet[HEAD_LEN], question.len);
	if (found)
		put_record(out, question.type, &address);
	free(question.name);
}
