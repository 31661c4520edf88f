/* Playing the other processes. */

#include <sys/socket.h>

#include <fcntl.h>
#include <setjmp.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/loop.h"
#include "lib/xmalloc.h"
#include "regress/fuzz/peers.h"

#define DAY (24 * 60 * 60)

void __wrap_confine_pledge(const char *), __wrap_confine_files(void);
void __wrap_loop_run(void), __wrap_loop_after(struct event *, unsigned);
void __real_loop_after(struct event *, unsigned);
void __wrap_arc4random_buf(void *, size_t);
uint32_t __wrap_arc4random_uniform(uint32_t);
int64_t __wrap_store_now(void);

static const char *const type_names[] = {
#include "msg_types.inc"
};

static jmp_buf started;

void
__wrap_confine_pledge(const char *promises)
{
}

void
__wrap_confine_files(void)
{
}

void
__wrap_loop_run(void)
{
	longjmp(started, 1);
}

/* Stretched, so that their order does not hang on how quick the machine is. */
void
__wrap_loop_after(struct event *timer, unsigned milliseconds)
{
	struct timeval delay = { milliseconds > 0 ? milliseconds + DAY : 0 };

	ENSURE(event_add(timer, &delay) == 0);
}

/* The same input must take the same path, so ids and times are made up. */
uint32_t
__wrap_arc4random_uniform(uint32_t limit)
{
	static unsigned seed;

	return (uint32_t)rand_r(&seed) % limit;
}

void
__wrap_arc4random_buf(void *bytes, size_t len)
{
	while (len > 0)
		((uint8_t *)bytes)[--len] = (uint8_t)
		    __wrap_arc4random_uniform(256);
}

int64_t
__wrap_store_now(void)
{
	static int64_t now;

	return now += 100;
}

static bool
hear(void *arg, struct msg *m)
{
	struct peer *p = arg;

	if (m->id != 0)
		p->asked = m->id;
	if (p->hear != NULL)
		p->hear(p, m);
	return true;
}

static void
closed(void *arg)
{
	chan_free(&((struct peer *)arg)->chan);
}

void
peer_take(struct peer *p, int sock)
{
	static struct msg_rule all[nitems(type_names)];

	for (size_t i = 1; i < nitems(all) && all[i - 1].handle == NULL; i++)
		all[i - 1] = (struct msg_rule){ i, MSG_MAY_HAVE_FD, hear };
	chan_free(&p->chan);
	p->chan = chan_new(sock, "the product", all, closed, p);
}

int
peer_connect(struct peer *p)
{
	int pair[2];

	ENSURE(fd_socketpair(pair) == 0);
	peer_take(p, pair[0]);
	return pair[1];
}

void
peer_run(void (*main)(void))
{
	if (setjmp(started) == 0)
		main();
}

void
peer_start(void (*main)(void), struct peer *parent)
{
	int pair[2];

	closefrom(PROTO_FD);
	ENSURE(fd_socketpair(pair) == 0 && pair[0] == PROTO_FD);
	peer_take(parent, pair[1]);
	peer_run(main);
}

int
peer_descriptor(char kind, const char *text)
{
	size_t len = strlen(text);
	int ends[2];

	if (kind == 'd')
		return open("/", O_RDONLY);
	if (kind == 'F') {
		ENSURE((ends[0] = fd_memory_file()) != -1 &&
		    pwrite(ends[0], text, len, 0) == (ssize_t)len);
		return ends[0];
	}

	ENSURE((kind == 'p' ? fd_pipe(ends) : fd_socketpair(ends)) == 0 &&
	    write(ends[1], text, len) == (ssize_t)len);
	close(ends[1]);
	return ends[0];
}

static void
put_field(struct msg *m, const char *field)
{
	if (*field == 'u')
		msg_put_u32(m, (uint32_t)strtoull(field + 1, NULL, 10));
	else if (*field == 'U')
		msg_put_u64(m, strtoull(field + 1, NULL, 10));
	else if (*field == 's')
		msg_put_str(m, field + 1);
	else if (*field != '\0' && strchr("fpFd", *field) != NULL &&
	    m->fd == -1)
		m->fd = peer_descriptor(*field, field + 1);
}

struct msg
peer_message(char *line, uint32_t asked)
{
	const char *name = fuzz_cut(&line, " "), *id = fuzz_cut(&line, "\t");
	struct msg m = msg_new(MSG_NONE,
	    *id == '?' ? asked : (uint32_t)strtoul(id, NULL, 10));

	for (size_t i = 0; i < nitems(type_names); i++)
		if (strcmp(type_names[i], name) == 0)
			m.type = i;
	while (*line != '\0')
		put_field(&m, fuzz_cut(&line, "\t"));
	return m;
}

void
peer_say(struct peer *p, char *line)
{
	struct msg m = peer_message(line, p->asked);

	/* To lose the channel to every misspelling would end most scripts. */
	chan_send(m.type != MSG_NONE ? p->chan : NULL, &m);
}

void
peer_sayf(struct peer *p, const char *format, ...)
{
	char *line;

	XFORMAT(&line, format);
	peer_say(p, line);
	free(line);
}

void
peer_settle(void)
{
	ENSURE(event_base_loop(loop_base(), EVLOOP_NONBLOCK) != -1);
}

struct earliest {
	struct event *timer;
	struct timeval due;
};

static int
compare_timer(const struct event_base *base, const struct event *e, void *arg)
{
	struct earliest *first = arg;
	struct timeval due;

	if (event_pending(e, EV_TIMEOUT, &due) &&
	    (first->timer == NULL || timercmp(&due, &first->due, <)))
		*first = (struct earliest){ (struct event *)e, due };
	return 0;
}

void
peer_pass_time(void)
{
	struct earliest first = { 0 };

	event_base_foreach_event(loop_base(), compare_timer, &first);
	if (first.timer != NULL)
		__real_loop_after(first.timer, 0);
}

bool
peer_drain(int sock, struct buf *into)
{
	char bytes[4 * KB];
	ssize_t n;

	while ((n = recv(sock, bytes, sizeof(bytes), MSG_DONTWAIT)) > 0)
		buf_add(into, bytes, (size_t)n);
	return n != 0;
}
