/* The web UI's files, which are part of this program. */

#ifndef FRONT_ASSETS_H
#define FRONT_ASSETS_H

#include <microhttpd.h>

/* Answers a request for any path that is not the API's. */
enum MHD_Result assets_serve(struct MHD_Connection *, const char *method,
    const char *path);

#endif
