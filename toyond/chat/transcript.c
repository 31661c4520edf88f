/* The transcript: one event a line, only ever added to. */

#include <sys/stat.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/log.h"
#include "lib/text.h"
#include "toyond/chat/transcript.h"

#define BLOCK (16 * KB)

/* Beyond this, only durable events are held. */
#define HELD_MAX (16 * MB)

/* How the file begins, so that a few bytes tell its version. */
#define OPENING "{\"version\":"

static struct {
	int fd;
	off_t size;
	json_int_t seq;	 /* of the last event */
	bool torn;	 /* there are bytes after size */
	bool foreign;	 /* of a version that this program does not know */
	struct buf held; /* lines for which there was no room */
} file = { .fd = -1 };

/* A window on the file, for reading it backwards. */
struct window {
	char bytes[BLOCK];
	off_t start, end;
};

static void
read_at(char *into, size_t len, off_t offset)
{
	if (pread(file.fd, into, len, offset) != (ssize_t)len)
		fatal("cannot read the transcript");
}

/* The offset just after the last newline that comes before end, or 0. */
static off_t
line_start(struct window *w, off_t end)
{
	for (; end > 0; end--) {
		if (end <= w->start || end > w->end) {
			w->end = end;
			w->start = end > (off_t)BLOCK ? end - (off_t)BLOCK : 0;
			read_at(w->bytes, (size_t)(end - w->start), w->start);
		}
		if (w->bytes[end - 1 - w->start] == '\n')
			break;
	}
	return end;
}

void
transcript_walk_back(bool (*visit)(const json_t *, void *), void *arg)
{
	struct window window = { 0 };
	struct buf line = { 0 };
	bool more = !file.foreign;

	for (off_t end = file.size, start; more && end > 0; end = start) {
		json_t *event;
		size_t len;

		start = line_start(&window, end - 1);
		len = (size_t)(end - start);
		read_at(buf_reserve(&line, len), len, start);

		event = json_loadb(line.data, len, 0, NULL);
		if (json_get_string(event, "type") != NULL)
			more = visit(event, arg);
		json_decref(event);
	}
	buf_free(&line);
}

static bool
take_seq(const json_t *event, void *arg)
{
	file.seq = json_get_integer(event, "seq");
	return file.seq <= 0;
}

static bool
is_newer(void)
{
	char head[32] = "";

	return pread(file.fd, head, sizeof(head) - 1, 0) > 0 &&
	    text_starts(head, OPENING) &&
	    strtol(head + strlen(OPENING), NULL, 10) > TRANSCRIPT_VERSION;
}

/* A crash leaves the start of a row, or zeros.  Anything else is not ours. */
static bool
ends_in_our_own(void)
{
	char head[16] = "";
	ssize_t len = pread(file.fd, head, sizeof(head) - 1, file.size);

	for (const char *const *start = ARGV(OPENING, "{\"seq\":");
	     *start != NULL; start++)
		if (len > 0 &&
		    (text_starts(head, *start) || text_starts(*start, head)))
			return true;
	return false;
}

/* Returns whether the file now ends with a whole line. */
static bool
mend(void)
{
	if (file.torn && ftruncate(file.fd, file.size) == 0)
		file.torn = false;
	return !file.torn;
}

const char *
transcript_open(int fd)
{
	struct window window = { 0 };
	struct stat st;

	if (fstat(fd, &st) == -1)
		fatal("cannot read the transcript");
	file.fd = fd;
	file.seq = 0;
	file.size = line_start(&window, st.st_size);
	file.torn = file.size != st.st_size;

	if ((file.foreign = is_newer()))
		return "a newer Toyon wrote this chat; upgrade to go on with "
		       "it";
	if (file.torn && !ends_in_our_own()) {
		file.torn = false;
		file.size = st.st_size;
		buf_adds(&file.held, "\n");
	}
	if (!mend())
		log_warn("cannot drop the transcript's torn last line");
	transcript_walk_back(take_seq, NULL);
	return NULL;
}

static json_t *
time_now(void)
{
	struct timespec now;
	char seconds[32];
	struct tm tm;

	clock_gettime(CLOCK_REALTIME, &now);
	strftime(seconds, sizeof(seconds), "%FT%T", gmtime_r(&now.tv_sec, &tm));
	return json_sprintf("%s.%03ldZ", seconds, now.tv_nsec / 1000000);
}

static int
add_text(const char *text, size_t len, void *line)
{
	buf_add(line, text, len);
	return 0;
}

static void
format_event(struct buf *line, const char *type, json_t *fields)
{
	json_t *event = json_pack("{s:o*, s:I, s:o, s:s}", "version",
	    file.size == 0 && file.held.len == 0 ?
		json_integer(TRANSCRIPT_VERSION) :
		NULL,
	    "seq", file.seq + 1, "time", time_now(), "type", type);

	if (json_object_update_new(event, fields) == -1 ||
	    json_dump_callback(event, add_text, line, JSON_COMPACT) == -1)
		fatalx("cannot make a %s event", type);
	buf_adds(line, "\n");
	json_decref(event);
}

static bool
append(const struct buf *line, bool durable)
{
	int saved;

	if (file.foreign) {
		errno = ENOTSUP;
		return false;
	}
	if (!mend())
		return false;
	if (file_write_fd(file.fd, line->data, line->len) == 0 &&
	    (!durable || fsync(file.fd) == 0)) {
		file.size += (off_t)line->len;
		return true;
	}

	saved = errno;
	file.torn = true;
	mend();
	errno = saved;
	return false;
}

int
transcript_flush(void)
{
	if (file.held.len > 0 && !append(&file.held, true))
		return -1;
	buf_free(&file.held);
	return 0;
}

int
transcript_keep(const char *type, json_t *fields, bool durable)
{
	struct buf line = { 0 };
	int result = 0, saved;

	format_event(&line, type, fields);
	if (!file.foreign &&
	    (transcript_flush() == -1 || !append(&line, durable)))
		result = -1;

	saved = errno;
	if (result == -1 && (durable || file.held.len < HELD_MAX))
		buf_add(&file.held, line.data, line.len);
	file.seq++;
	buf_free(&line);
	errno = saved;
	return result;
}

json_int_t
transcript_add(const char *type, json_t *fields)
{
	struct buf line = { 0 };
	bool added;
	int saved;

	format_event(&line, type, fields);
	added = transcript_flush() == 0 && append(&line, true);
	saved = errno;
	buf_free(&line);
	errno = saved;
	return added ? ++file.seq : -1;
}

uint64_t
transcript_size(void)
{
	return (uint64_t)file.size;
}
