/* Turning a JSON object into a struct and back, by one table of its keys. The struct borrows from the object,
 * so it needs no freeing and lasts as long as the object does. */
#pragma once

#include "core/base/json.h"

typedef struct {
    const char *key; /* NULL ends a table */
    enum {
        FIELD_TEXT,
        FIELD_INT,
        FIELD_FLAG,
        FIELD_JSON
    } type; /* const char *, int, gboolean, json_t * */
    size_t offset;
} Field;

/* The inside of a table's row, for a member that is named as its key is. */
#define FIELD_OF(Struct, member, type) #member, FIELD_##type, offsetof(Struct, member)

/* A key that is missing, null or of another type gives NULL, 0 or FALSE, and those are not written. */
void fields_read(const Field *fields, const json_t *object, void *into);
void fields_write(const Field *fields, const void *from, json_t *object);
