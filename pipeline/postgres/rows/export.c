#include "postgres/rows/export.h"

#include <math.h>

#include "postgres/rows/copy.h"
#include "postgres/rows/parquet.h"
#include "postgres/rows/shape.h"

static void note_values(Export *export, const Columns *columns, const Value *row)
{
    for (int i = 0; i < columns->count; i++) {
        const Column *column = &columns->items[i];
        gboolean is_number = column_is_number(column);
        gboolean is_value = !row[i].is_null && !(is_number && isnan(value_number(column, &row[i])));
        export->has_value |= is_value;
        export->has_number |= is_value && is_number;
        export->has_number_column |= is_number;
    }
}

static ExportStatus take_message(Export *export, CopyDecoder *decoder, Parquet *file, const char *message,
                                 int size)
{
    CopyMessage kind = copy_decode(decoder, message, size);
    if (kind != COPY_ROW)
        return kind == COPY_END ? EXPORT_DONE : EXPORT_MALFORMED;
    export->bytes += size;
    if (++export->rows > export->max_rows)
        return EXPORT_TOO_MANY_ROWS;
    if (export->bytes > export->max_bytes)
        return EXPORT_TOO_MANY_BYTES;
    if (!export->has_number)
        note_values(export, decoder->columns, decoder->row);
    if (file)
        parquet_add(file, decoder->row);
    if (export->sink)
        export->sink->add(export->sink->data, decoder->row);
    return EXPORT_DONE;
}

static ExportStatus receive_rows(Db *db, Export *export, CopyDecoder *decoder, Parquet *file)
{
    g_autoptr(PGresult) started = db_receive(db);
    if (!started)
        return EXPORT_FAILED;
    char *message;
    int size;
    while ((size = PQgetCopyData(db->connection, &message, TRUE)) >= 0) {
        if (size == 0 && !db_await(db))
            return EXPORT_FAILED;
        if (size == 0)
            continue;
        ExportStatus status = take_message(export, decoder, file, message, size);
        PQfreemem(message);
        if (status != EXPORT_DONE)
            return status;
    }
    /* A query can fail after any number of rows. */
    g_autoptr(PGresult) ended = db_receive(db);
    return !ended                                      ? EXPORT_FAILED
           : PQresultStatus(ended) == PGRES_COMMAND_OK ? EXPORT_DONE
                                                       : EXPORT_MALFORMED;
}

static void note_inexact(GPtrArray *inexact, const Column *column, Misfits misfits)
{
    const char *range = column->type == TYPE_NUMERIC ? "numbers too large for a double, written as infinite"
                        : column->type == TYPE_INTERVAL
                            ? "intervals of over 292,000 years, written as that long"
                            : "dates that are infinite or outside the years 1 to 9999, "
                              "written as the first or last moment of those years";
    const char *months =
        "intervals with months, which have no fixed length: a month is written as 30 days, and "
        "a year as 365.25";
    if (misfits & (MISFIT_RANGE | MISFIT_MONTHS))
        g_ptr_array_add(inexact, g_strdup_printf("column \"%s\" holds %s", column->name,
                                                 misfits & MISFIT_RANGE ? range : months));
}

/* Runs the query once. An array's type does not say how many dimensions its values have, and only one
 * dimension fits a Parquet list. If a column turns out to have more, it is changed to text and FALSE is
 * returned, so that the caller runs the query again. */
static gboolean copy_once(Db *db, Export *export, Shape *shape, ExportStatus *status)
{
    g_autoptr(CopyDecoder) decoder = copy_decoder_new(&shape->columns);
    g_autoptr(Parquet) file = export->path ? parquet_new(export->path, &shape->columns) : NULL;
    const RowSink *sink = export->sink;
    if (sink)
        sink->begin(sink->data, &shape->columns);
    export->rows = export->bytes = 0;
    *status =
        shape_send_copy(shape, db, export->sql) ? receive_rows(db, export, decoder, file) : EXPORT_FAILED;
    gboolean again = FALSE;
    for (int i = 0; i < shape->columns.count && *status == EXPORT_DONE; i++) {
        if (decoder->misfits[i] & MISFIT_DIMENSIONS) {
            shape_use_text(shape, i);
            again = TRUE;
        }
    }
    gboolean complete = *status == EXPORT_DONE && !again;
    if (complete && file)
        parquet_publish(file);
    if (sink)
        sink->end(sink->data, complete);
    for (int i = 0; i < shape->columns.count && complete && export->inexact; i++)
        note_inexact(export->inexact, &shape->columns.items[i], decoder->misfits[i]);
    return !again;
}

ExportStatus export_rows(Db *db, Export *export)
{
    g_autoptr(Shape) shape = shape_of(db, export->sql);
    if (!shape)
        return EXPORT_FAILED;
    shape->columns.timezone = export->timezone;
    if (shape->columns.count == 0)
        return EXPORT_NO_COLUMNS;
    const char *repeated = shape_repeated_name(shape);
    if (repeated && export->repeated_name)
        *export->repeated_name = g_strdup(repeated);
    ExportStatus status = EXPORT_REPEATED_NAME;
    while (!repeated && !copy_once(db, export, shape, &status))
        continue;
    return status;
}
