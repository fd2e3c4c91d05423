#include "postgres/rows/parquet.h"

#include <fcntl.h>
#include <snappy-c.h>
#include <stdio.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/outcome.h"
#include "postgres/rows/bytes.h"
#include "postgres/rows/parquet_meta.h"

#define MAGIC "PAR1"

enum {
    /* A page is small enough that the socket's buffer can take what the server sends while we compress it. */
    PAGE_BYTES = 64 * 1024,
    /* A row group's size is counted before compression, so that its memory is bounded however well it
     * compresses. */
    GROUP_BYTES = 4 * 1024 * 1024,
};

/* Definition levels say how much of a value is there; repetition levels, whether it starts a row. */
enum {
    IS_NULL,
    IS_PRESENT
};
enum {
    IS_EMPTY_LIST = 1,
    IS_NULL_ELEMENT,
    IS_ELEMENT
};
enum {
    STARTS_ROW,
    CONTINUES_LIST
};

/* Levels, run-length encoded. */
typedef struct {
    GString *runs;
    guint8 level;
    guint32 length;
} Levels;

/* One column of the current row group: its finished pages, and the page that is being filled. */
typedef struct {
    GString *pages;
    ChunkMeta meta;
    Levels repetitions, definitions;
    GString *values;
    gint32 count, booleans;
} Chunk;

struct Parquet {
    const Columns *columns;
    char *path, *draft;
    Fd fd;
    gint64 written, group_rows;
    size_t group_bytes;
    Chunk *chunks;
    GArray *finished; /* of ChunkMeta */
    GString *plain, *compressed;
};

G_NORETURN static void fail(const Parquet *parquet)
{
    g_autoptr(GError) error = NULL;
    file_fail(&error, "write", parquet->path);
    unlink(parquet->draft);
    die_error(error);
}

static void put(Parquet *parquet, const char *data, size_t size)
{
    if (!fd_write_all(parquet->fd, data, size))
        fail(parquet);
    parquet->written += (gint64)size;
}

Parquet *parquet_new(const char *path, const Columns *columns)
{
    Parquet *parquet = g_new(Parquet, 1);
    *parquet = (Parquet){.columns = columns,
                         .path = g_strdup(path),
                         .draft = file_draft_path(path),
                         .chunks = g_new(Chunk, columns->count),
                         .finished = g_array_new(FALSE, FALSE, sizeof(ChunkMeta)),
                         .plain = g_string_new(NULL),
                         .compressed = g_string_new(NULL)};
    for (int i = 0; i < columns->count; i++)
        parquet->chunks[i] = (Chunk){.pages = g_string_new(NULL),
                                     .repetitions.runs = g_string_new(NULL),
                                     .definitions.runs = g_string_new(NULL),
                                     .values = g_string_new(NULL)};
    parquet->fd = open(parquet->draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (parquet->fd < 0)
        fail(parquet);
    put(parquet, MAGIC, strlen(MAGIC));
    return parquet;
}

void parquet_free(Parquet *parquet)
{
    if (parquet->fd >= 0) {
        fd_close(parquet->fd);
        unlink(parquet->draft);
    }
    for (int i = 0; i < parquet->columns->count; i++) {
        const Chunk *chunk = &parquet->chunks[i];
        g_string_free(chunk->pages, TRUE);
        g_string_free(chunk->repetitions.runs, TRUE);
        g_string_free(chunk->definitions.runs, TRUE);
        g_string_free(chunk->values, TRUE);
    }
    g_free(parquet->chunks);
    g_array_unref(parquet->finished);
    g_string_free(parquet->plain, TRUE);
    g_string_free(parquet->compressed, TRUE);
    g_free(parquet->path);
    g_free(parquet->draft);
    g_free(parquet);
}

static void levels_end_run(Levels *levels)
{
    if (levels->length == 0)
        return;
    bytes_append_varint(levels->runs, (guint64)levels->length << 1);
    bytes_append_u8(levels->runs, levels->level);
    levels->length = 0;
}

static inline void levels_add(Levels *levels, guint8 level)
{
    if (level != levels->level)
        levels_end_run(levels);
    levels->level = level;
    levels->length++;
}

static void levels_move(Levels *levels, GString *page)
{
    levels_end_run(levels);
    bytes_append_u32(page, (guint32)levels->runs->len);
    bytes_append(page, levels->runs->str, levels->runs->len);
    g_string_truncate(levels->runs, 0);
}

static void finish_page(Parquet *parquet, const Column *column, Chunk *chunk)
{
    GString *plain = g_string_truncate(parquet->plain, 0);
    if (column->is_list)
        levels_move(&chunk->repetitions, plain);
    levels_move(&chunk->definitions, plain);
    bytes_append(plain, chunk->values->str, chunk->values->len);

    size_t size = snappy_max_compressed_length(plain->len);
    g_string_set_size(parquet->compressed, size);
    if (size > G_MAXINT32 ||
        snappy_compress(plain->str, plain->len, parquet->compressed->str, &size) != SNAPPY_OK)
        die(OUTCOME_FAULT, "cannot compress a page of %zu bytes for %s", plain->len, parquet->path);

    size_t start = chunk->pages->len;
    parquet_meta_page(chunk->pages, chunk->count, (gint32)plain->len, (gint32)size);
    chunk->meta.plain_size += (gint64)(chunk->pages->len - start + plain->len);
    chunk->meta.values += chunk->count;
    bytes_append(chunk->pages, parquet->compressed->str, size);
    g_string_truncate(chunk->values, 0);
    chunk->count = chunk->booleans = 0;
}

static void finish_group(Parquet *parquet)
{
    for (int i = 0; i < parquet->columns->count; i++) {
        Chunk *chunk = &parquet->chunks[i];
        if (chunk->count > 0)
            finish_page(parquet, &parquet->columns->items[i], chunk);
        chunk->meta.rows = parquet->group_rows;
        chunk->meta.offset = parquet->written;
        chunk->meta.stored_size = (gint64)chunk->pages->len;
        g_array_append_val(parquet->finished, chunk->meta);
        put(parquet, chunk->pages->str, chunk->pages->len);
        g_string_truncate(chunk->pages, 0);
        chunk->meta = (ChunkMeta){0};
    }
    parquet->group_rows = 0;
    parquet->group_bytes = 0;
}

static void add_boolean(Chunk *chunk, gboolean value)
{
    int bit = chunk->booleans++ % 8;
    if (bit == 0)
        bytes_append_u8(chunk->values, 0);
    ((guint8 *)chunk->values->str)[chunk->values->len - 1] |= value << bit;
}

static inline void add_plain(Chunk *chunk, ColumnType type, const Value *value)
{
    switch (type) {
    case TYPE_BOOLEAN:
        add_boolean(chunk, value->whole != 0);
        break;
    case TYPE_INT16:
    case TYPE_INT32:
    case TYPE_DATE:
        bytes_append_u32(chunk->values, (guint32)value->whole);
        break;
    case TYPE_FLOAT:
        bytes_append(chunk->values, &(float){(float)value->real}, sizeof(float));
        break;
    case TYPE_DOUBLE:
    case TYPE_NUMERIC:
        bytes_append(chunk->values, &value->real, sizeof value->real);
        break;
    case TYPE_BINARY:
    case TYPE_TEXT:
    case TYPE_JSONB:
        bytes_append_u32(chunk->values, value->size);
        bytes_append(chunk->values, value->bytes, value->size);
        break;
    default:
        bytes_append(chunk->values, &value->whole, sizeof value->whole);
    }
}

static void add_list(Chunk *chunk, ColumnType type, const Value *list)
{
    if (list->is_null || list->size == 0) {
        levels_add(&chunk->repetitions, STARTS_ROW);
        levels_add(&chunk->definitions, list->is_null ? IS_NULL : IS_EMPTY_LIST);
        chunk->count++;
        return;
    }
    for (guint32 i = 0; i < list->size; i++) {
        const Value *element = &list->elements[i];
        levels_add(&chunk->repetitions, i == 0 ? STARTS_ROW : CONTINUES_LIST);
        levels_add(&chunk->definitions, element->is_null ? IS_NULL_ELEMENT : IS_ELEMENT);
        if (!element->is_null)
            add_plain(chunk, type, element);
        chunk->count++;
    }
}

static inline void add_scalar(Chunk *chunk, ColumnType type, const Value *value)
{
    levels_add(&chunk->definitions, value->is_null ? IS_NULL : IS_PRESENT);
    if (!value->is_null)
        add_plain(chunk, type, value);
    chunk->count++;
}

/* Counts one byte for each value's levels, so that a page of nothing but NULLs also fills up. */
static inline size_t page_bytes(const Chunk *chunk)
{
    return chunk->values->len + (size_t)chunk->count;
}

void parquet_add(Parquet *parquet, const Value *row)
{
    for (int i = 0; i < parquet->columns->count; i++) {
        const Column *column = &parquet->columns->items[i];
        Chunk *chunk = &parquet->chunks[i];
        size_t before = page_bytes(chunk);
        if (column->is_list)
            add_list(chunk, column->type, &row[i]);
        else
            add_scalar(chunk, column->type, &row[i]);
        parquet->group_bytes += page_bytes(chunk) - before;
        if (page_bytes(chunk) >= PAGE_BYTES)
            finish_page(parquet, column, chunk);
    }
    parquet->group_rows++;
    if (parquet->group_bytes >= GROUP_BYTES)
        finish_group(parquet);
}

void parquet_publish(Parquet *parquet)
{
    if (parquet->group_rows > 0)
        finish_group(parquet);
    GString *footer = g_string_truncate(parquet->plain, 0);
    parquet_meta_footer(footer, parquet->columns, parquet->finished);
    bytes_append_u32(footer, (guint32)footer->len);
    bytes_append(footer, MAGIC, strlen(MAGIC));
    put(parquet, footer->str, footer->len);
    if (close(g_steal_fd(&parquet->fd)) != 0 || rename(parquet->draft, parquet->path) != 0)
        fail(parquet);
}
