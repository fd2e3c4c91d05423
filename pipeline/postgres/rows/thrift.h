/* Writes Thrift's compact protocol, in which Parquet's page headers and footer are encoded. */
#pragma once

#include <glib.h>

typedef enum {
    THRIFT_TRUE = 1,
    THRIFT_FALSE = 2,
    THRIFT_I32 = 5,
    THRIFT_I64 = 6,
    THRIFT_STRING = 8,
    THRIFT_LIST = 9,
    THRIFT_STRUCT = 12,
} ThriftType;

/* `(Thrift){.out = buffer}` is inside an outermost struct, which thrift_end() closes. Within a struct, each
 * field's number must be 1 to 15 more than the last one's. */
typedef struct {
    GString *out;
    int depth;
    int last_field[8];
} Thrift;

/* In place of a field's number: the next item of a list. */
enum {
    THRIFT_ITEM = 0
};

void thrift_bool(Thrift *thrift, int field, gboolean value);
void thrift_i32(Thrift *thrift, int field, gint32 value);
void thrift_i64(Thrift *thrift, int field, gint64 value);
void thrift_string(Thrift *thrift, int field, const char *value);

/* Its `count` items follow. */
void thrift_list(Thrift *thrift, int field, ThriftType item, size_t count);

void thrift_begin(Thrift *thrift, int field);
void thrift_end(Thrift *thrift);
