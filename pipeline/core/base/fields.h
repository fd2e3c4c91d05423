/* Converts between a JSON object and a struct, by one table of the keys. The struct points into the object,
 * so it needs no freeing and is valid only as long as the object is. */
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

/* The contents of one Field, for a struct member that has the same name as its JSON key. */
#define FIELD_OF(Struct, member, type) #member, FIELD_##type, offsetof(Struct, member)

/* A key that is missing, null or of another type is read as NULL, 0 or FALSE. Members with those values are
 * left out when writing. */
void fields_read(const Field *fields, const json_t *object, void *into);
void fields_write(const Field *fields, const void *from, json_t *object);
