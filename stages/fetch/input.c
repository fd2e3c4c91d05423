#include "stages/fetch/input.h"

#include "stages/fetch/alter.h"
#include "stages/fetch/copy.h"
#include "stages/fetch/parquet.h"
#include "stages/fetch/profile.h"
#include "stages/fetch/shape.h"

/* All that takes a query's rows. What no trial needs is NULL. */
typedef struct {
    Parquet *files[ROWS_KINDS];
    Profile *profiles[ROWS_KINDS];
    Alterer *alterer;
} Sinks;

static Sinks sinks_open(const InputOrder *order, const Columns *columns)
{
    Sinks sinks = {0};
    for (int rows = 0; rows < ROWS_KINDS; rows++)
        if (order->paths[rows])
            sinks.files[rows] = parquet_new(order->paths[rows], columns);
    if (order->paths[ROWS_ALTERED]) {
        sinks.alterer = alterer_new(columns, order->constants);
        sinks.profiles[ROWS_AS_SENT] = profile_new(columns, order->constants);
        sinks.profiles[ROWS_ALTERED] = profile_new(columns, order->constants);
    }
    return sinks;
}

static void sinks_clear(Sinks *sinks)
{
    for (int rows = 0; rows < ROWS_KINDS; rows++) {
        g_clear_pointer(&sinks->files[rows], parquet_free);
        g_clear_pointer(&sinks->profiles[rows], profile_free);
    }
    g_clear_pointer(&sinks->alterer, alterer_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sinks, sinks_clear)

static void sinks_add(const Sinks *sinks, TrialRows rows, const Value *row)
{
    if (sinks->files[rows])
        parquet_add(sinks->files[rows], row);
    if (sinks->profiles[rows])
        profile_add(sinks->profiles[rows], row);
}

static void sinks_publish(const Sinks *sinks, Input *input)
{
    for (int rows = 0; rows < ROWS_KINDS; rows++) {
        if (sinks->files[rows])
            parquet_publish(sinks->files[rows]);
        if (sinks->profiles[rows])
            input->profiles[rows] = profile_figures(sinks->profiles[rows]);
    }
}

static InputStatus take_message(const InputOrder *order, CopyDecoder *decoder, const Sinks *sinks,
                                Input *input, const char *message, int size)
{
    CopyMessage kind = copy_decode(decoder, message, size);
    if (kind != COPY_ROW)
        return kind == COPY_END ? INPUT_FETCHED : INPUT_MALFORMED;
    input->bytes += size;
    if (++input->rows[ROWS_AS_SENT] > order->max_rows)
        return INPUT_TOO_MANY_ROWS;
    if (input->bytes > order->max_bytes)
        return INPUT_TOO_MANY_BYTES;

    sinks_add(sinks, ROWS_AS_SENT, decoder->row);
    const Value *altered = sinks->alterer ? alter_row(sinks->alterer, decoder->row) : NULL;
    if (altered) {
        sinks_add(sinks, ROWS_ALTERED, altered);
        input->rows[ROWS_ALTERED]++;
    }
    return INPUT_FETCHED;
}

static InputStatus receive_rows(Db *db, const InputOrder *order, CopyDecoder *decoder, const Sinks *sinks,
                                Input *input)
{
    g_autoptr(PGresult) started = db_receive(db);
    if (!started)
        return INPUT_FAILED;
    char *message;
    int size;
    while ((size = PQgetCopyData(db->connection, &message, TRUE)) >= 0) {
        if (size == 0 && !db_await(db))
            return INPUT_FAILED;
        if (size == 0)
            continue;
        InputStatus status = take_message(order, decoder, sinks, input, message, size);
        PQfreemem(message);
        if (status != INPUT_FETCHED)
            return status;
    }
    /* A query can fail after any number of rows. */
    g_autoptr(PGresult) ended = db_receive(db);
    return !ended                                      ? INPUT_FAILED
           : PQresultStatus(ended) == PGRES_COMMAND_OK ? INPUT_FETCHED
                                                       : INPUT_MALFORMED;
}

static void note_inexact(Input *input, const Column *column, Misfits misfits)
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
        g_ptr_array_add(input->inexact, g_strdup_printf("column \"%s\" holds %s", column->name,
                                                        misfits & MISFIT_RANGE ? range : months));
}

/* An array's type does not say how many dimensions its values have. A column that turns out to have several
 * is changed to text, and FALSE says that the query must be run again. */
static gboolean copy_once(Db *db, const InputOrder *order, Shape *shape, Input *input)
{
    g_autoptr(CopyDecoder) decoder = copy_decoder_new(&shape->columns);
    g_auto(Sinks) sinks = sinks_open(order, &shape->columns);
    input->rows[ROWS_AS_SENT] = input->rows[ROWS_ALTERED] = input->bytes = 0;
    input->status = shape_send_copy(shape, db, order->sql) ? receive_rows(db, order, decoder, &sinks, input)
                                                           : INPUT_FAILED;
    if (input->status != INPUT_FETCHED)
        return TRUE;

    gboolean settled = TRUE;
    for (int i = 0; i < shape->columns.count; i++) {
        if (decoder->misfits[i] & MISFIT_DIMENSIONS) {
            shape_use_text(shape, i);
            settled = FALSE;
        }
    }
    if (!settled)
        return FALSE;
    sinks_publish(&sinks, input);
    for (int i = 0; i < shape->columns.count; i++)
        note_inexact(input, &shape->columns.items[i], decoder->misfits[i]);
    return TRUE;
}

Input *input_fetch(Db *db, const InputOrder *order)
{
    Input *input = g_new(Input, 1);
    *input = (Input){.db = db, .inexact = g_ptr_array_new_with_free_func(g_free)};
    gint64 start = g_get_monotonic_time();
    g_autoptr(Shape) shape = db_set_seconds(db, order->seconds) && db_set_timezone(db, order->timezone)
                                 ? shape_of(db, order->sql)
                                 : NULL;
    if (shape)
        shape->columns.timezone = order->timezone;
    if (!shape)
        input->status = INPUT_FAILED;
    else if (shape->columns.count == 0)
        input->status = INPUT_NO_COLUMNS;
    else if ((input->repeated_name = g_strdup(shape_repeated_name(shape))))
        input->status = INPUT_REPEATED_NAME;
    else
        while (!copy_once(db, order, shape, input))
            continue;
    input->seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    return input;
}

void input_free(Input *input)
{
    for (int rows = 0; rows < ROWS_KINDS; rows++)
        json_decref(input->profiles[rows]);
    g_ptr_array_unref(input->inexact);
    g_free(input->repeated_name);
    g_free(input);
}
