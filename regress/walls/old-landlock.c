/* For LD_PRELOAD: makes Landlock seem too old to know about Unix sockets. */

#include <sys/syscall.h>

#include <dlfcn.h>
#include <stdarg.h>

#define OLD_VERSION 6

long syscall(long number, ...);

long
syscall(long number, ...)
{
	long (*real)(long, ...) = dlsym(RTLD_NEXT, "syscall");
	long a[6], result;
	va_list ap;

	va_start(ap, number);
	for (int i = 0; i < 6; i++)
		a[i] = va_arg(ap, long);
	va_end(ap);

	result = real(number, a[0], a[1], a[2], a[3], a[4], a[5]);
	if (number == SYS_landlock_create_ruleset && a[0] == 0 &&
	    result > OLD_VERSION)
		return OLD_VERSION;
	return result;
}
