/* Giving the front its connections to dev servers. */

#ifndef ENGINE_PREVIEWS_H
#define ENGINE_PREVIEWS_H

/* Takes the socket of a MSG_PREVIEWS, in place of any earlier one. */
void previews_meet_front(int sock);

#endif
