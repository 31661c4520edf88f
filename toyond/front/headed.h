/* A response of some bytes and then part of a file, read as it is sent. */

#ifndef FRONT_HEADED_H
#define FRONT_HEADED_H

#include <microhttpd.h>

/* Copies the head.  The response closes the file, unless it is NULL. */
struct MHD_Response *headed_response(const char *head, size_t len, int fd,
    uint64_t offset, uint64_t length);

#endif
