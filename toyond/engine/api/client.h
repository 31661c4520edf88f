/* Those who make requests: each toyonctl, and the front for all browsers. */

#ifndef ENGINE_CLIENT_H
#define ENGINE_CLIENT_H

#include "toyond/engine/task.h"

/* The front is given its hash. */
void client_set_token(const char *);

/* Whether the token is somewhere in a text of the daemon's own. */
bool client_token_in(const char *);

/* These take the socket. */
void client_listen(int listener);
void client_meet_front(int sock);

/* With no front the message is dropped. */
void client_tell_front(struct msg *);
bool client_has_front(void);

/*
 * The last step of a request returns one of these.  Each takes what it is
 * given: the value, the file, or the task's door.
 */
enum step client_reply(struct task *, json_t *);
enum step client_reply_text(struct task *, unsigned status, const char *type,
    const char *);
enum step client_reply_file(struct task *, const char *type, int fd,
    uint64_t offset, uint64_t length);
enum step client_reply_headed_file(struct task *, const char *type,
    const char *head, int fd, uint64_t offset, uint64_t length);
enum step client_reply_upload(struct task *, json_t *, int fd);
enum step client_reply_door(struct task *);

/* The same for a socket that the task's last call gave. */
enum step client_reply_result_door(struct task *);

/* Only for one who has shown a ticket. */
enum step client_reply_token(struct task *);

/*
 * A stream's request gives one of these, which take the descriptor, before its
 * reply.  The stream ends once both have been read to their ends.
 */
void client_stream_socket(struct task *, int sock);
void client_stream_file(struct task *, int fd, uint64_t offset, uint64_t end);
void client_stream_grew(const struct task *, uint64_t end);

/* Whether a descriptor can reach whoever asked. */
bool client_is_local(const struct task *);

#endif
