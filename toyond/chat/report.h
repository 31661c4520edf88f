/* What a chat makes known: rows in the transcript, and word to the engine. */

#ifndef TOYOND_CHAT_REPORT_H
#define TOYOND_CHAT_REPORT_H

#include "lib/ipc/msg.h"
#include "lib/json.h"

/*
 * As transcript_keep, not durable and durable, and as transcript_add.  The
 * engine hears of the growth once for each pass of the loop.
 */
void report_row(const char *type, json_t *fields);
void report_durable_row(const char *type, json_t *fields);
json_int_t report_try_row(const char *type, json_t *fields);

/* Why rows are being held, or NULL. */
const char *report_trouble(void);

/* Before any row.  It is called from the loop: while that lasts, and after. */
void report_on_trouble(void (*)(void));

/* A row whose one field is its text. */
void report_text(const char *type, const char *, ...) PRINTF_LIKE(2, 3);

void report_refusal(const char *what, const char *target, const char *reason);

/* Sends the engine a message, after word of every row written before it. */
void report_send(struct msg *);

/* The same for the two answers to a request.  result may be NULL. */
void report_done(uint32_t id, const char *result);
void report_failed(uint32_t id, const char *, ...) PRINTF_LIKE(2, 3);

/* Whether word waits for the engine to read it. */
bool report_is_behind(void);

#endif
