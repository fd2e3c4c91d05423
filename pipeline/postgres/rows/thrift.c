#include "postgres/rows/thrift.h"

#include "postgres/rows/bytes.h"

static void put_field(Thrift *thrift, int field, ThriftType type)
{
    if (field == THRIFT_ITEM)
        return;
    int step = field - thrift->last_field[thrift->depth];
    g_assert(step >= 1 && step <= 15);
    thrift->last_field[thrift->depth] = field;
    bytes_append_u8(thrift->out, (guint8)(step << 4 | type));
}

static void put_zigzag(Thrift *thrift, gint64 value)
{
    bytes_append_varint(thrift->out, value < 0 ? ~((guint64)value << 1) : (guint64)value << 1);
}

void thrift_bool(Thrift *thrift, int field, gboolean value)
{
    put_field(thrift, field, value ? THRIFT_TRUE : THRIFT_FALSE);
}

void thrift_i32(Thrift *thrift, int field, gint32 value)
{
    put_field(thrift, field, THRIFT_I32);
    put_zigzag(thrift, value);
}

void thrift_i64(Thrift *thrift, int field, gint64 value)
{
    put_field(thrift, field, THRIFT_I64);
    put_zigzag(thrift, value);
}

void thrift_string(Thrift *thrift, int field, const char *value)
{
    put_field(thrift, field, THRIFT_STRING);
    bytes_append_varint(thrift->out, strlen(value));
    bytes_append(thrift->out, value, strlen(value));
}

void thrift_list(Thrift *thrift, int field, ThriftType item, size_t count)
{
    put_field(thrift, field, THRIFT_LIST);
    bytes_append_u8(thrift->out, (guint8)(MIN(count, 15) << 4 | item));
    if (count >= 15)
        bytes_append_varint(thrift->out, count);
}

void thrift_begin(Thrift *thrift, int field)
{
    put_field(thrift, field, THRIFT_STRUCT);
    g_assert(thrift->depth + 1 < (int)G_N_ELEMENTS(thrift->last_field));
    thrift->last_field[++thrift->depth] = 0;
}

void thrift_end(Thrift *thrift)
{
    bytes_append_u8(thrift->out, 0);
    thrift->depth--;
}
