/* A GString as a byte buffer. */
#pragma once

#include <glib.h>
#include <string.h>

/* Parquet and Arrow are little-endian too, so numbers can be copied as they are. */
G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

/* Inline, since it runs for every value fetched. It leaves no NUL after the bytes. */
static inline void bytes_append(GString *buffer, const void *data, size_t size)
{
    if (G_LIKELY(buffer->len + size < buffer->allocated_len)) {
        memcpy(buffer->str + buffer->len, data, size);
        buffer->len += size;
    } else {
        g_string_append_len(buffer, data, (gssize)size);
    }
}

static inline void bytes_append_u8(GString *buffer, guint8 number)
{
    bytes_append(buffer, &number, sizeof number);
}

static inline void bytes_append_u32(GString *buffer, guint32 number)
{
    bytes_append(buffer, &number, sizeof number);
}

/* Seven bits to a byte, lowest first. */
static inline void bytes_append_varint(GString *buffer, guint64 number)
{
    for (; number >= 0x80; number >>= 7)
        bytes_append_u8(buffer, (guint8)(number | 0x80));
    bytes_append_u8(buffer, (guint8)number);
}
