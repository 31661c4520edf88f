/* What npm packages call this platform. */

#ifndef LIB_PLATFORM_H
#define LIB_PLATFORM_H

#ifdef __APPLE__
#define PLATFORM_SYSTEM "darwin"
#else
#define PLATFORM_SYSTEM "linux"
#endif
#ifdef __aarch64__
#define PLATFORM PLATFORM_SYSTEM "-arm64"
#else
#define PLATFORM PLATFORM_SYSTEM "-x64"
#endif

#endif
