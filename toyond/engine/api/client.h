/* Those who make requests: each toyonctl, and the front for all browsers. */

#ifndef ENGINE_CLIENT_H
#define ENGINE_CLIENT_H

#include "toyond/engine/task.h"

/* These take the socket. */
void client_listen(int listener);
void client_meet_front(int sock);

/* With no such client or no front, the message is dropped. */
void client_tell(const struct task *, struct msg *);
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

/* The same for a file or a socket that the task's last call gave. */
enum step client_reply_result(struct task *, const char *type, uint64_t length);
enum step client_reply_result_door(struct task *);

/* What the client hears of task_fail, and the same for what has no task. */
void client_reply_failure(struct task *, unsigned status, const char *why);
struct msg client_refusal(unsigned status, const char *why);

/* A 405, with the methods that the path takes in "allow". */
struct msg client_wrong_method(const char *path, const char *why);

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
