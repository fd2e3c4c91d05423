/* The schema is a FlatBuffer (Message.fbs and Schema.fbs of the Arrow format). An offset in one only points
 * forward, so each table is written first, and its offsets are filled in as their targets follow. */
#include "postgres/rows/arrow_schema.h"

#include "postgres/rows/bytes.h"

enum {
    MESSAGE_VERSION,
    MESSAGE_HEADER_TYPE,
    MESSAGE_HEADER,
    MESSAGE_SLOTS
};
enum {
    SCHEMA_ENDIANNESS,
    SCHEMA_FIELDS,
    SCHEMA_SLOTS
};
enum {
    FIELD_NAME,
    FIELD_NULLABLE,
    FIELD_TYPE_TAG,
    FIELD_TYPE,
    FIELD_DICTIONARY,
    FIELD_CHILDREN,
    FIELD_SLOTS
};
enum {
    VERSION_5 = 4,
    HEADER_SCHEMA = 1,
    UNIT_DAY = 0,
    UNIT_MICROSECOND = 2,
    SINGLE = 1,
    DOUBLE = 2
};
enum {
    INT = 2,
    FLOATING = 3,
    BINARY = 4,
    UTF8 = 5,
    BOOL = 6,
    DATE = 8,
    TIMESTAMP = 10,
    LIST = 12,
    DURATION = 18
};

/* ABSENT marks a slot that the table leaves out. LATER marks an offset that point_here() will fill in. */
#define ABSENT G_MAXUINT32
#define LATER 0

typedef struct {
    guint32 tag;
    guint32 slots[2];
} ArrowType;

static const ArrowType LIST_TYPE = {LIST, {ABSENT, ABSENT}};
static const ArrowType TYPES[TYPE_COUNT] = {
    [TYPE_BOOLEAN] = {BOOL, {ABSENT, ABSENT}},
    [TYPE_INT16] = {INT, {16, TRUE}},
    [TYPE_INT32] = {INT, {32, TRUE}},
    [TYPE_INT64] = {INT, {64, TRUE}},
    [TYPE_FLOAT] = {FLOATING, {SINGLE, ABSENT}},
    [TYPE_DOUBLE] = {FLOATING, {DOUBLE, ABSENT}},
    [TYPE_NUMERIC] = {FLOATING, {DOUBLE, ABSENT}},
    [TYPE_DATE] = {DATE, {UNIT_DAY, ABSENT}},
    [TYPE_TIMESTAMP] = {TIMESTAMP, {UNIT_MICROSECOND, ABSENT}},
    [TYPE_TIMESTAMPTZ] = {TIMESTAMP, {UNIT_MICROSECOND, LATER}},
    [TYPE_INTERVAL] = {DURATION, {UNIT_MICROSECOND, ABSENT}},
    [TYPE_BINARY] = {BINARY, {ABSENT, ABSENT}},
    [TYPE_TEXT] = {UTF8, {ABSENT, ABSENT}},
    [TYPE_JSONB] = {UTF8, {ABSENT, ABSENT}},
};

static void pad_to(GString *out, size_t multiple)
{
    while (out->len % multiple)
        bytes_append_u8(out, 0);
}

/* Makes the offset at `from` lead to whatever is written next. */
static void point_here(GString *out, size_t from)
{
    guint32 distance = (guint32)(out->len - from);
    memcpy(out->str + from, &distance, sizeof distance);
}

/* Where the item at `index` is, in the table or vector that starts at `start`. */
static size_t slot(size_t start, int index)
{
    return start + sizeof(guint32) * (1 + (size_t)index);
}

/* Each put_ function appends an object, and makes the offset at `from` point to it. Every slot is written
 * four bytes wide. That also serves for narrower numbers, since the format is little-endian. */
static size_t put_table(GString *out, size_t from, const guint32 *slots, int count)
{
    size_t layout = out->len;
    guint16 sizes[] = {(guint16)(sizeof(guint16) * (2 + count)), (guint16)slot(0, count)};
    bytes_append(out, sizes, sizeof sizes);
    for (int i = 0; i < count; i++) {
        guint16 position = slots[i] == ABSENT ? 0 : (guint16)slot(0, i);
        bytes_append(out, &position, sizeof position);
    }
    pad_to(out, sizeof(guint32));
    size_t table = out->len;
    point_here(out, from);
    bytes_append_u32(out, (guint32)(table - layout));
    bytes_append(out, slots, sizeof *slots * count);
    return table;
}

static size_t put_vector(GString *out, size_t from, int count)
{
    size_t vector = out->len;
    point_here(out, from);
    bytes_append_u32(out, count);
    for (int i = 0; i < count; i++)
        bytes_append_u32(out, LATER);
    return vector;
}

static void put_string(GString *out, size_t from, const char *text)
{
    point_here(out, from);
    bytes_append_u32(out, (guint32)strlen(text));
    bytes_append(out, text, strlen(text) + 1);
    pad_to(out, sizeof(guint32));
}

/* Returns the vector of the field's children, which has one for a list. */
static size_t put_field(GString *out, size_t from, const char *name, const ArrowType *type,
                        const char *timezone)
{
    const guint32 slots[FIELD_SLOTS] = {
        [FIELD_NULLABLE] = TRUE, [FIELD_TYPE_TAG] = type->tag, [FIELD_DICTIONARY] = ABSENT};
    size_t field = put_table(out, from, slots, FIELD_SLOTS);
    put_string(out, slot(field, FIELD_NAME), name);
    size_t details = put_table(out, slot(field, FIELD_TYPE), type->slots, G_N_ELEMENTS(type->slots));
    if (type == &TYPES[TYPE_TIMESTAMPTZ])
        put_string(out, slot(details, 1), timezone ? timezone : "UTC");
    return put_vector(out, slot(field, FIELD_CHILDREN), type == &LIST_TYPE);
}

static void put_message(GString *out, const Columns *columns)
{
    size_t root = out->len;
    bytes_append_u32(out, LATER);
    size_t message = put_table(out, root, (guint32[]){VERSION_5, HEADER_SCHEMA, LATER}, MESSAGE_SLOTS);
    size_t schema = put_table(out, slot(message, MESSAGE_HEADER), (guint32[]){ABSENT, LATER}, SCHEMA_SLOTS);
    size_t fields = put_vector(out, slot(schema, SCHEMA_FIELDS), columns->count);
    for (int i = 0; i < columns->count; i++) {
        const Column *column = &columns->items[i];
        const ArrowType *type = &TYPES[column->type];
        size_t children = put_field(out, slot(fields, i), column->name, column->is_list ? &LIST_TYPE : type,
                                    columns->timezone);
        if (column->is_list)
            put_field(out, slot(children, 0), "element", type, columns->timezone);
    }
    pad_to(out, sizeof(guint64));
}

char *arrow_schema_encode(const Columns *columns)
{
    gboolean is_utc = !columns->timezone || g_str_equal(columns->timezone, "UTC"), needed = FALSE;
    for (int i = 0; i < columns->count; i++)
        needed |= columns->items[i].type == TYPE_INTERVAL ||
                  (columns->items[i].type == TYPE_TIMESTAMPTZ && !is_utc);
    if (!needed)
        return NULL;

    g_autoptr(GString) message = g_string_new(NULL);
    put_message(message, columns);
    const guint32 marker_and_size[] = {G_MAXUINT32, (guint32)message->len};
    g_string_prepend_len(message, (const char *)marker_and_size, sizeof marker_and_size);
    return g_base64_encode((const guchar *)message->str, message->len);
}
