/* The functions of lib/system/compat.h. */

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/log.h"
#include "lib/system/compat.h"
#include "lib/system/libproc.h"

/* The limit on descriptors may be too large to try each. */
void
closefrom(int lowest)
{
	size_t count;
	struct proc_fdinfo *fds = libproc_descriptors(getpid(), &count);

	if (fds == NULL)
		fatal("cannot list this process's descriptors");
	for (size_t i = 0; i < count; i++)
		if (fds[i].proc_fd >= lowest)
			close(fds[i].proc_fd);
	free(fds);
}

void *
memrchr(const void *bytes, int byte, size_t len)
{
	const unsigned char *at = bytes;

	while (len-- > 0)
		if (at[len] == (unsigned char)byte)
			return (void *)(at + len);
	return NULL;
}

void *
reallocarray(void *old, size_t count, size_t size)
{
	if (size != 0 && count > SIZE_MAX / size) {
		errno = ENOMEM;
		return NULL;
	}
	return realloc(old, count * size > 0 ? count * size : 1);
}
