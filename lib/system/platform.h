/* The system that Toyon is built for. */

#ifndef LIB_PLATFORM_H
#define LIB_PLATFORM_H

/*
 * Without namespaces nothing can be mounted for a sandbox, and all share the
 * machine's network.  It is for a plain if, so each system compiles both sides.
 */
#ifdef __APPLE__
#define PLATFORM_HAS_NAMESPACES 0
#define PLATFORM_SYSTEM "darwin"
#else
#define PLATFORM_HAS_NAMESPACES 1
#define PLATFORM_SYSTEM "linux"
#endif

/* What npm packages call it. */
#ifdef __aarch64__
#define PLATFORM PLATFORM_SYSTEM "-arm64"
#else
#define PLATFORM PLATFORM_SYSTEM "-x64"
#endif

#endif
