#include "stages/fetch/input.h"

#include "postgres/rows/parquet.h"
#include "stages/fetch/alter.h"
#include "stages/fetch/profile.h"

/* Where a query's rows go, apart from the file of the rows as sent. A member that no trial needs is NULL. */
typedef struct {
    const InputSpec *spec;
    Input *input;
    Parquet *files[ROWS_KINDS];
    Profile *profiles[ROWS_KINDS];
    Alterer *alterer;
} Sinks;

static void sinks_begin(gpointer data, const Columns *columns)
{
    Sinks *sinks = data;
    const InputSpec *spec = sinks->spec;
    sinks->input->rows[ROWS_ALTERED] = 0;
    for (int rows = ROWS_ALTERED; rows < ROWS_KINDS; rows++)
        if (spec->paths[rows])
            sinks->files[rows] = parquet_new(spec->paths[rows], columns);
    if (spec->paths[ROWS_ALTERED]) {
        sinks->alterer = alterer_new(columns, spec->constants);
        sinks->profiles[ROWS_AS_SENT] = profile_new(columns, spec->constants);
        sinks->profiles[ROWS_ALTERED] = profile_new(columns, spec->constants);
    }
}

static void sinks_add(gpointer data, const Value *row)
{
    const Sinks *sinks = data;
    if (!sinks->alterer)
        return;
    profile_add(sinks->profiles[ROWS_AS_SENT], row);
    const Value *altered = alter_row(sinks->alterer, row);
    if (altered) {
        parquet_add(sinks->files[ROWS_ALTERED], altered);
        profile_add(sinks->profiles[ROWS_ALTERED], altered);
        sinks->input->rows[ROWS_ALTERED]++;
    }
}

static void sinks_end(gpointer data, gboolean complete)
{
    Sinks *sinks = data;
    for (int rows = 0; rows < ROWS_KINDS; rows++) {
        if (complete && sinks->files[rows])
            parquet_publish(sinks->files[rows]);
        if (complete && sinks->profiles[rows])
            sinks->input->profiles[rows] = profile_figures(sinks->profiles[rows]);
        g_clear_pointer(&sinks->files[rows], parquet_free);
        g_clear_pointer(&sinks->profiles[rows], profile_free);
    }
    g_clear_pointer(&sinks->alterer, alterer_free);
}

Input *input_fetch(Db *db, const InputSpec *spec)
{
    Input *input = g_new(Input, 1);
    *input = (Input){.db = db, .inexact = g_ptr_array_new_with_free_func(g_free)};
    gint64 start = g_get_monotonic_time();
    Sinks sinks = {.spec = spec, .input = input};
    Export export = {.sql = spec->sql,
                     .path = spec->paths[ROWS_AS_SENT],
                     .timezone = spec->timezone,
                     .max_rows = spec->max_rows,
                     .max_bytes = spec->max_bytes,
                     .sink = &(RowSink){sinks_begin, sinks_add, sinks_end, &sinks},
                     .inexact = input->inexact,
                     .repeated_name = &input->repeated_name};
    input->status = db_set_seconds(db, spec->seconds) && db_set_timezone(db, spec->timezone)
                        ? export_rows(db, &export)
                        : EXPORT_FAILED;
    input->rows[ROWS_AS_SENT] = export.rows;
    input->bytes = export.bytes;
    input->missing = !export.has_value                                ? MISSING_ALL
                     : export.has_number_column && !export.has_number ? MISSING_NUMBERS
                                                                      : MISSING_NOTHING;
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
