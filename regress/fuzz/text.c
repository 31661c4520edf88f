/* Others' text, on its way to a terminal. */

#include <stdio.h>

#include "lib/text.h"
#include "regress/fuzz/fuzz.h"
#include "toyonctl/transcript.h"
#include "toyond/chat/decode.h"
#include "toyond/chat/linediff.h"
#include "toyond/engine/walls/blame.h"

static void
ensure_harmless(char *text, const char *but)
{
	ENSURE(fuzz_is_harmless(text, strlen(text), but));
	free(text);
}

FUZZ(text)
{
	char *repaired = text_repair(data, len), *plain = text_plain(data, len);
	json_t *excerpt = decode_excerpt(repaired, len / 2);
	struct buf out = { 0 };
	const char *old;

	ENSURE(fuzz_is_utf8(repaired, strlen(repaired)) && excerpt != NULL);
	ENSURE(fuzz_is_utf8(plain, strlen(plain)));
	if (fuzz_is_utf8(data, len) && strlen(data) == len)
		ENSURE(strcmp(repaired, data) == 0);
	ensure_harmless(text_visible(data, len, false), "");
	ensure_harmless(text_visible(data, len, true), "\n\t");
	ensure_harmless(text_exposed(data), "\n\t");

	blame_output(&out, data, "/home/me", "/home/me/.toyon", "/home/me/app");
	buf_free(&out);

	/* An edit that is shown for approval never looks like no edit. */
	old = fuzz_cut(&data, "~~\n");
	linediff_add(&out, old, data);
	ENSURE(strcmp(old, data) == 0 || strpbrk(buf_str(&out), "+-") != NULL);
	buf_free(&out);
	json_decref(excerpt);
	free(plain);
	free(repaired);
}

/* A transcript, as toyonctl prints it. */
FUZZ(terminal)
{
	struct transcript transcript = { "one", "/w/files" };
	FILE *usual = stdout;
	size_t size;
	char *shown;

	ENSURE((stdout = open_memstream(&shown, &size)) != NULL);
	while (*data != '\0') {
		json_t *event = json_loads(fuzz_cut(&data, "\n"), 0, NULL);

		transcript_show(&transcript, event);
		json_decref(event);
	}
	transcript_end(&transcript);
	fclose(stdout);
	stdout = usual;
	ensure_harmless(shown, "\n\t");
}
