/* The engine's records: state/KIND/ID.json, each with its format's version. */

#ifndef ENGINE_STORE_H
#define ENGINE_STORE_H

#include <stdint.h>

#include "lib/json.h"

#define STORE_ID_LEN 8

/* Nothing here is easily read as something else, and no word forms. */
#define STORE_LETTERS "23456789bcdfghjkmnpqrstvwxz"

/* Returns NULL if it has taken the record in, or else what is wrong with it. */
typedef const char *store_load_fn(const char *id, json_t *record);

/*
 * A record that cannot be loaded has a fault, a message for the user.  For as
 * long as that file is there, it is neither written nor removed.
 */
void store_load(const char *kind, store_load_fn *);
const struct strv *store_faults(void);

/* Of the first record whose id starts so, or NULL. */
const char *store_fault(const char *kind, const char *prefix);

/* Whether there is such a file, sound or not. */
bool store_has(const char *kind, const char *id);

/* store_load in two parts.  The first adds the ids that have a record. */
void store_list(const char *kind, struct strv *ids);
void store_load_one(const char *kind, const char *id, store_load_fn *);

/* The time as records have it: milliseconds since 1970. */
int64_t store_now(void);

/* Writes so many of those letters at random, and a NUL. */
void store_spell(char *, size_t len);

/* A random id that no record of this kind has.  The caller frees. */
char *store_new_id(const char *kind);

/*
 * Takes the record.  Each returns NULL once the disk has the change, or else
 * a message, good until the next call.
 */
const char *store_save(const char *kind, const char *id, json_t *record);
const char *store_remove(const char *kind, const char *id);

#endif
