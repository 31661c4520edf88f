/* What Toyon uses of a header that macOS has and zig's copy of it lacks. */

#include <stddef.h>

#define RPP_ECHO_OFF 0x00
#define RPP_ECHO_ON 0x01

char *readpassphrase(const char *prompt, char *, size_t, int flags);
