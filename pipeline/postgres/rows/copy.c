#include "postgres/rows/copy.h"

/* The string's closing NUL is part of the signature. */
static const char SIGNATURE[] = "PGCOPY\n\377\r\n";

enum {
    NULL_SIZE = -1,
    END_OF_ROWS = -1
};

typedef struct {
    const char *next;
    size_t left;
} Reader;

/* NULL when there are too few bytes. */
static inline const char *take(Reader *reader, size_t size)
{
    if (size > reader->left)
        return NULL;
    reader->left -= size;
    reader->next += size;
    return reader->next - size;
}

static inline gboolean take_int(Reader *reader, gint32 *number)
{
    const char *data = take(reader, sizeof *number);
    *number = data ? big_endian_32(data) : 0;
    return data != NULL;
}

/* A size and that many bytes. For NULL, `field->next` is NULL. */
static inline gboolean take_field(Reader *reader, Reader *field)
{
    gint32 size;
    if (!take_int(reader, &size))
        return FALSE;
    *field = size < 0 ? (Reader){0} : (Reader){take(reader, size), size};
    return field->next || size == NULL_SIZE;
}

static gboolean take_header(Reader *reader)
{
    const char *signature = take(reader, sizeof SIGNATURE);
    gint32 flags;
    Reader extension;
    return signature && memcmp(signature, SIGNATURE, sizeof SIGNATURE) == 0 && take_int(reader, &flags) &&
           flags == 0 && take_field(reader, &extension);
}

static inline gboolean decode_field(ColumnType type, Reader field, Value *value, Misfits *misfits)
{
    value->is_null = TRUE;
    return !field.next || scalar_decode(type, field.next, (guint32)field.left, value, misfits);
}

/* An array is its number of dimensions, a flag and a type, each dimension's size and lower bound, and then
 * the elements. An empty one has no dimension. */
static gboolean decode_array(ColumnType type, Reader array, GArray *elements, Value *value, Misfits *misfits)
{
    gint32 dimensions, count = 0, unused;
    if (!take_int(&array, &dimensions) || dimensions < 0 || !take_int(&array, &unused) ||
        !take_int(&array, &unused))
        return FALSE;
    if (dimensions > 1) {
        *misfits |= MISFIT_DIMENSIONS;
        value->is_null = TRUE;
        return TRUE;
    }
    if (dimensions == 1 && !(take_int(&array, &count) && take_int(&array, &unused)))
        return FALSE;
    if (count < 0 || (size_t)count > array.left / sizeof(gint32))
        return FALSE;

    g_array_set_size(elements, count);
    for (gint32 i = 0; i < count; i++) {
        Reader field;
        if (!take_field(&array, &field) ||
            !decode_field(type, field, &g_array_index(elements, Value, i), misfits))
            return FALSE;
    }
    *value = (Value){.elements = (const Value *)elements->data, .size = count};
    return array.left == 0;
}

CopyMessage copy_decode(CopyDecoder *decoder, const char *message, size_t size)
{
    Reader reader = {message, size};
    if (!decoder->past_header && !take_header(&reader))
        return COPY_MALFORMED;
    decoder->past_header = TRUE;

    const char *count = take(&reader, sizeof(gint16));
    if (count && big_endian_16(count) == END_OF_ROWS)
        return COPY_END;
    if (!count || big_endian_16(count) != decoder->columns->count)
        return COPY_MALFORMED;
    for (int i = 0; i < decoder->columns->count; i++) {
        const Column *column = &decoder->columns->items[i];
        Reader field;
        if (!take_field(&reader, &field))
            return COPY_MALFORMED;
        Value *value = &decoder->row[i];
        Misfits *misfits = &decoder->misfits[i];
        if (column->is_list && field.next
                ? !decode_array(column->type, field, decoder->elements[i], value, misfits)
                : !decode_field(column->type, field, value, misfits))
            return COPY_MALFORMED;
    }
    return reader.left == 0 ? COPY_ROW : COPY_MALFORMED;
}

CopyDecoder *copy_decoder_new(const Columns *columns)
{
    CopyDecoder *decoder = g_new(CopyDecoder, 1);
    *decoder = (CopyDecoder){.columns = columns,
                             .row = g_new0(Value, columns->count),
                             .misfits = g_new0(Misfits, columns->count),
                             .elements = g_new(GArray *, columns->count)};
    for (int i = 0; i < columns->count; i++)
        decoder->elements[i] = g_array_new(FALSE, FALSE, sizeof(Value));
    return decoder;
}

void copy_decoder_free(CopyDecoder *decoder)
{
    for (int i = 0; i < decoder->columns->count; i++)
        g_array_unref(decoder->elements[i]);
    g_free(decoder->elements);
    g_free(decoder->misfits);
    g_free(decoder->row);
    g_free(decoder);
}
