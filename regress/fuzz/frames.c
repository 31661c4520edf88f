/* A tab's WebSocket.  The first byte is the size of the pieces that it comes
 * in. */

#include "toyond/front/frames.h"
#include "lib/json.h"
#include "regress/fuzz/fuzz.h"

struct tab {
	struct frames *frames;
	struct buf out, orders;
};

static void
opened(void *arg, uint32_t stream, const char *path, const char *arguments)
{
	json_t *parsed = json_loads(arguments, 0, NULL);

	ENSURE(json_is_object(parsed));
	json_decref(parsed);
	buf_addf(&((struct tab *)arg)->orders, "%u %s %s\n", stream, path,
	    arguments);
}

static void
closed(void *arg, uint32_t stream)
{
	frames_send_closed(((struct tab *)arg)->frames, stream, "\xff");
}

static void
echo(void *arg, uint32_t stream, const void *bytes, size_t len)
{
	frames_send(((struct tab *)arg)->frames, stream, bytes, len);
}

static struct tab
feed(struct bytes in, size_t step)
{
	static const struct frames_handler handler = { opened, closed, echo };
	struct tab tab = { 0 };

	tab.frames = frames_new(&handler, &tab, &tab.out);
	for (size_t at = 0; at < in.len; at += step)
		frames_feed(tab.frames, in.at + at,
		    step < in.len - at ? step : in.len - at);
	frames_free(tab.frames);
	return tab;
}

/* Whole frames, none of them masked, and none after a close. */
static void
check_output(struct bytes out)
{
	while (out.len > 0) {
		unsigned first = fuzz_byte(&out), size = fuzz_byte(&out);

		ENSURE(first == 0x81 || first == 0x82 || first == 0x88 ||
		    first == 0x8a);
		ENSURE(size < (first < 0x88 ? 127 : 126));
		if (size == 126) {
			size = fuzz_byte(&out) << 8;
			size |= fuzz_byte(&out);
		}
		ENSURE(size <= out.len && (first != 0x88 || size == out.len));
		ENSURE(first != 0x81 || fuzz_is_utf8(out.at, size));
		out = (struct bytes){ out.at + size, out.len - size };
	}
}

FUZZ(frames)
{
	struct bytes in = { data, len };
	size_t step = fuzz_byte(&in) + 1;
	struct tab tabs[] = { feed(in, in.len), feed(in, step) };

	ENSURE(strcmp(buf_str(&tabs[0].orders), buf_str(&tabs[1].orders)) == 0);
	for (size_t i = 0; i < nitems(tabs); i++) {
		check_output((struct bytes){
		    tabs[i].out.data, tabs[i].out.len });
		buf_free(&tabs[i].out);
		buf_free(&tabs[i].orders);
	}
	free(frames_accept(data));
}
