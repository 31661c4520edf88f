/* The log. */

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "lib/log.h"
#include "lib/text.h"

static const char *log_name = "toyon";
static bool log_stamped;

void
log_init(const char *name, bool stamped)
{
	log_name = name;
	log_stamped = stamped;

	/* The time functions read a file once: let that precede confinement. */
	if (stamped)
		tzset();
}

PRINTF_LIKE(2, 0)
static void
log_line(bool with_errno, const char *format, va_list ap)
{
	char stamp[32] = "", *raw, *text;
	int saved = errno;
	time_t now = time(NULL);
	struct tm tm;

	if (vasprintf(&raw, format, ap) == -1)
		abort();
	text = text_visible(raw, strlen(raw), !log_stamped);
	if (log_stamped && gmtime_r(&now, &tm) != NULL)
		strftime(stamp, sizeof(stamp), "%Y-%m-%dT%H:%M:%SZ ", &tm);

	fprintf(stderr, "%s%s: %s%s%s\n", stamp, log_name, text,
	    with_errno ? ": " : "", with_errno ? strerror(saved) : "");
	free(text);
	free(raw);
	errno = saved;
}

#define LOG_LINE(with_errno, format)              \
	do {                                      \
		va_list ap;                       \
		va_start(ap, format);             \
		log_line(with_errno, format, ap); \
		va_end(ap);                       \
	} while (0)

void
log_info(const char *format, ...)
{
	LOG_LINE(false, format);
}

void
log_warn(const char *format, ...)
{
	LOG_LINE(true, format);
}

void
log_warnx(const char *format, ...)
{
	LOG_LINE(false, format);
}

void
fatal(const char *format, ...)
{
	LOG_LINE(true, format);
	exit(1);
}

void
fatalx(const char *format, ...)
{
	LOG_LINE(false, format);
	exit(1);
}
