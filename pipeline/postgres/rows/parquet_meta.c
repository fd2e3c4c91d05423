/* The field numbers and codes are those of parquet.thrift, in the Parquet format. */
#include "postgres/rows/parquet_meta.h"

#include "postgres/rows/arrow_schema.h"
#include "postgres/rows/thrift.h"

enum {
    BOOLEAN = 0,
    INT32 = 1,
    INT64 = 2,
    FLOAT = 4,
    DOUBLE = 5,
    BYTE_ARRAY = 6
};
enum {
    AS_STORED = -1,
    AS_UTF8 = 0,
    AS_LIST = 3,
    AS_DATE = 6,
    AS_TIMESTAMP_MICROS = 10,
    AS_INT_16 = 16
};
enum {
    OPTIONAL = 1,
    REPEATED = 2,
    ENCODING_PLAIN = 0,
    ENCODING_RLE = 3,
    CODEC_SNAPPY = 1,
    DATA_PAGE = 0
};

enum {
    FILE_VERSION = 1,
    FILE_SCHEMA,
    FILE_ROWS,
    FILE_GROUPS,
    FILE_METADATA,
    FILE_CREATED_BY
};
enum {
    METADATA_KEY = 1,
    METADATA_VALUE
};
enum {
    NODE_TYPE = 1,
    NODE_REPETITION = 3,
    NODE_NAME,
    NODE_CHILDREN,
    NODE_CONVERTED,
    NODE_LOGICAL = 10
};
enum {
    LOGICAL_TIMESTAMP = 8,
    TIMESTAMP_IS_UTC = 1,
    TIMESTAMP_UNIT = 2,
    UNIT_MICROS = 2
};
enum {
    GROUP_CHUNKS = 1,
    GROUP_SIZE,
    GROUP_ROWS
};
enum {
    CHUNK_OFFSET = 2,
    CHUNK_COLUMN
};
enum {
    COLUMN_TYPE = 1,
    COLUMN_ENCODINGS,
    COLUMN_PATH,
    COLUMN_CODEC,
    COLUMN_VALUES,
    COLUMN_PLAIN_SIZE,
    COLUMN_STORED_SIZE,
    COLUMN_FIRST_PAGE = 9
};
enum {
    PAGE_TYPE = 1,
    PAGE_PLAIN_SIZE,
    PAGE_STORED_SIZE,
    PAGE_DATA = 5
};
enum {
    DATA_VALUES = 1,
    DATA_ENCODING,
    DATA_DEFINITIONS,
    DATA_REPETITIONS
};

static const struct {
    int stored, meaning;
} TYPES[TYPE_COUNT] = {
    [TYPE_BOOLEAN] = {BOOLEAN, AS_STORED}, [TYPE_INT16] = {INT32, AS_INT_16},
    [TYPE_INT32] = {INT32, AS_STORED},     [TYPE_INT64] = {INT64, AS_STORED},
    [TYPE_FLOAT] = {FLOAT, AS_STORED},     [TYPE_DOUBLE] = {DOUBLE, AS_STORED},
    [TYPE_NUMERIC] = {DOUBLE, AS_STORED},  [TYPE_DATE] = {INT32, AS_DATE},
    [TYPE_TIMESTAMP] = {INT64, AS_STORED}, [TYPE_TIMESTAMPTZ] = {INT64, AS_TIMESTAMP_MICROS},
    [TYPE_INTERVAL] = {INT64, AS_STORED},  [TYPE_BINARY] = {BYTE_ARRAY, AS_STORED},
    [TYPE_TEXT] = {BYTE_ARRAY, AS_UTF8},   [TYPE_JSONB] = {BYTE_ARRAY, AS_UTF8},
};

void parquet_meta_page(GString *out, gint32 values, gint32 plain_size, gint32 stored_size)
{
    Thrift thrift = {.out = out};
    thrift_i32(&thrift, PAGE_TYPE, DATA_PAGE);
    thrift_i32(&thrift, PAGE_PLAIN_SIZE, plain_size);
    thrift_i32(&thrift, PAGE_STORED_SIZE, stored_size);
    thrift_begin(&thrift, PAGE_DATA);
    thrift_i32(&thrift, DATA_VALUES, values);
    thrift_i32(&thrift, DATA_ENCODING, ENCODING_PLAIN);
    thrift_i32(&thrift, DATA_DEFINITIONS, ENCODING_RLE);
    thrift_i32(&thrift, DATA_REPETITIONS, ENCODING_RLE);
    thrift_end(&thrift);
    thrift_end(&thrift);
}

static void put_timestamp_type(Thrift *thrift, gboolean is_utc)
{
    thrift_begin(thrift, NODE_LOGICAL);
    thrift_begin(thrift, LOGICAL_TIMESTAMP);
    thrift_bool(thrift, TIMESTAMP_IS_UTC, is_utc);
    thrift_begin(thrift, TIMESTAMP_UNIT);
    thrift_begin(thrift, UNIT_MICROS);
    for (int open = 4; open > 0; open--)
        thrift_end(thrift);
}

static void put_leaf(Thrift *thrift, const char *name, ColumnType type)
{
    thrift_begin(thrift, THRIFT_ITEM);
    thrift_i32(thrift, NODE_TYPE, TYPES[type].stored);
    thrift_i32(thrift, NODE_REPETITION, OPTIONAL);
    thrift_string(thrift, NODE_NAME, name);
    if (TYPES[type].meaning != AS_STORED)
        thrift_i32(thrift, NODE_CONVERTED, TYPES[type].meaning);
    if (type == TYPE_TIMESTAMP || type == TYPE_TIMESTAMPTZ)
        put_timestamp_type(thrift, type == TYPE_TIMESTAMPTZ);
    thrift_end(thrift);
}

static void put_wrapper(Thrift *thrift, const char *name, int repetition, int meaning)
{
    thrift_begin(thrift, THRIFT_ITEM);
    thrift_i32(thrift, NODE_REPETITION, repetition);
    thrift_string(thrift, NODE_NAME, name);
    thrift_i32(thrift, NODE_CHILDREN, 1);
    if (meaning != AS_STORED)
        thrift_i32(thrift, NODE_CONVERTED, meaning);
    thrift_end(thrift);
}

/* A list is three nodes, NAME.list.element. */
static int count_nodes(const Column *column)
{
    return column->is_list ? 3 : 1;
}

static void put_schema(Thrift *thrift, const Columns *columns)
{
    size_t nodes = 1;
    for (int i = 0; i < columns->count; i++)
        nodes += count_nodes(&columns->items[i]);
    thrift_list(thrift, FILE_SCHEMA, THRIFT_STRUCT, nodes);
    thrift_begin(thrift, THRIFT_ITEM);
    thrift_string(thrift, NODE_NAME, "schema");
    thrift_i32(thrift, NODE_CHILDREN, columns->count);
    thrift_end(thrift);
    for (int i = 0; i < columns->count; i++) {
        const Column *column = &columns->items[i];
        if (column->is_list) {
            put_wrapper(thrift, column->name, OPTIONAL, AS_LIST);
            put_wrapper(thrift, "list", REPEATED, AS_STORED);
        }
        put_leaf(thrift, column->is_list ? "element" : column->name, column->type);
    }
}

static void put_chunk(Thrift *thrift, const Column *column, const ChunkMeta *chunk)
{
    thrift_begin(thrift, THRIFT_ITEM);
    thrift_i64(thrift, CHUNK_OFFSET, chunk->offset);
    thrift_begin(thrift, CHUNK_COLUMN);
    thrift_i32(thrift, COLUMN_TYPE, TYPES[column->type].stored);
    thrift_list(thrift, COLUMN_ENCODINGS, THRIFT_I32, 2);
    thrift_i32(thrift, THRIFT_ITEM, ENCODING_PLAIN);
    thrift_i32(thrift, THRIFT_ITEM, ENCODING_RLE);
    const char *path[] = {column->name, "list", "element"};
    thrift_list(thrift, COLUMN_PATH, THRIFT_STRING, count_nodes(column));
    for (int i = 0; i < count_nodes(column); i++)
        thrift_string(thrift, THRIFT_ITEM, path[i]);
    thrift_i32(thrift, COLUMN_CODEC, CODEC_SNAPPY);
    thrift_i64(thrift, COLUMN_VALUES, chunk->values);
    thrift_i64(thrift, COLUMN_PLAIN_SIZE, chunk->plain_size);
    thrift_i64(thrift, COLUMN_STORED_SIZE, chunk->stored_size);
    thrift_i64(thrift, COLUMN_FIRST_PAGE, chunk->offset);
    thrift_end(thrift);
    thrift_end(thrift);
}

static void put_row_group(Thrift *thrift, const Columns *columns, const ChunkMeta *chunks)
{
    gint64 size = 0;
    thrift_begin(thrift, THRIFT_ITEM);
    thrift_list(thrift, GROUP_CHUNKS, THRIFT_STRUCT, columns->count);
    for (int i = 0; i < columns->count; i++) {
        put_chunk(thrift, &columns->items[i], &chunks[i]);
        size += chunks[i].plain_size;
    }
    thrift_i64(thrift, GROUP_SIZE, size);
    thrift_i64(thrift, GROUP_ROWS, chunks->rows);
    thrift_end(thrift);
}

static void put_arrow_schema(Thrift *thrift, const Columns *columns)
{
    g_autofree char *schema = arrow_schema_encode(columns);
    if (!schema)
        return;
    thrift_list(thrift, FILE_METADATA, THRIFT_STRUCT, 1);
    thrift_begin(thrift, THRIFT_ITEM);
    thrift_string(thrift, METADATA_KEY, ARROW_SCHEMA_KEY);
    thrift_string(thrift, METADATA_VALUE, schema);
    thrift_end(thrift);
}

void parquet_meta_footer(GString *out, const Columns *columns, const GArray *chunks)
{
    gint64 rows = 0;
    for (guint i = 0; i < chunks->len; i += columns->count)
        rows += g_array_index(chunks, ChunkMeta, i).rows;

    Thrift thrift = {.out = out};
    thrift_i32(&thrift, FILE_VERSION, 1);
    put_schema(&thrift, columns);
    thrift_i64(&thrift, FILE_ROWS, rows);
    thrift_list(&thrift, FILE_GROUPS, THRIFT_STRUCT, chunks->len / columns->count);
    for (guint i = 0; i < chunks->len; i += columns->count)
        put_row_group(&thrift, columns, &g_array_index(chunks, ChunkMeta, i));
    put_arrow_schema(&thrift, columns);
    thrift_string(&thrift, FILE_CREATED_BY, "assay");
    thrift_end(&thrift);
}
