#include "stages/fit/size.h"

#include "core/base/text.h"
#include "stages/fit/measure.h"
#include "stages/fit/tables.h"

#define AGGREGATE_HINT "filter and aggregate in SQL, so that only what the report shows is fetched."

typedef struct {
    Fit *fit;
    Trial *trial;
    const Data *data;
    Estimate *estimates;
    gboolean at_least; /* some count was cut short */
    gint64 bytes;      /* of the inputs that were weighed */
} Sizing;

static void check_column_names(Fit *fit, const char *filename, const PGresult *shape)
{
    if (PQnfields(shape) == 0)
        job_locate(job_reject(fit->job, CODE_NO_COLUMNS, "the query for %s selects no column", filename),
                   filename, 0, 0);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) reported = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < PQnfields(shape); i++) {
        char *name = PQfname(shape, i);
        if (g_hash_table_add(seen, name) || !g_hash_table_add(reported, name))
            continue;
        json_t *reason =
            job_reject(fit->job, CODE_DUPLICATE_COLUMN,
                       "the query for %s gives more than one column the name \"%s\"", filename, name);
        job_locate(job_hint(reason, "give each column its own name with AS."), filename, 0, 0);
    }
}

/* Returns whether the session can go on. */
static gboolean report_failure(Fit *fit, guint input, const Data *data)
{
    if (!fit_recover(fit))
        return FALSE;
    report_query_problem(fit, input, data);
    return TRUE;
}

void check_queries_run(Fit *fit, const Data *data)
{
    for (guint i = 0; i < fit->recipe->queries->len; i++) {
        g_autofree char *sql = binding_sql(fit->recipe, i, data->side, NULL);
        g_autoptr(PGresult) shape = db_describe(fit->db, sql);
        if (shape)
            check_column_names(fit, binding_filename(fit->recipe, i), shape);
        else if (!report_failure(fit, i, data))
            return;
    }
}

static void estimate_inputs(Sizing *sizing)
{
    for (guint i = 0; i < sizing->trial->inputs->len; i++) {
        PlanInput *input = sizing->trial->inputs->pdata[i];
        if (measure_estimate(sizing->fit->db, input->sql, &sizing->estimates[i]))
            input->estimate = sizing->estimates[i].rows;
        else if (!report_failure(sizing->fit, i, sizing->data))
            return;
    }
}

/* By the count where there is one, else by the estimate if `guess`. */
static gint64 total_rows(const Trial *trial, gboolean guess)
{
    gint64 total = 0;
    for (guint i = 0; i < trial->inputs->len; i++) {
        const PlanInput *input = trial->inputs->pdata[i];
        total += input->count >= 0 ? input->count : guess ? input->estimate : 0;
    }
    return total;
}

static json_t *put_size(json_t *note, const Sizing *sizing, gint64 rows, gint64 limit)
{
    json_object_set_new(note, "rows", json_integer(rows));
    json_object_set_new(note, "limit", json_integer(limit));
    if (sizing->at_least)
        json_object_set_new(note, "at_least", json_true());
    return note;
}

static json_t *advise(const Fit *fit, json_t *reason)
{
    if (fit->task->kind == REQUEST_RUN)
        return job_hint(reason,
                        "the analysis needs a rewrite for this table: `assay optimize %s` prints the brief.",
                        fit->task->analysis);
    return job_hint(reason, AGGREGATE_HINT);
}

static char *describe_rows(const Sizing *sizing, gint64 rows)
{
    g_autofree char *count = text_count(rows);
    return g_strdup_printf("%s%s rows", sizing->at_least ? "at least " : "", count);
}

static void reject_rows(const Sizing *sizing, const PlanInput *input)
{
    gint64 limit = sizing->fit->job->settings->limits.input_rows;
    g_autofree char *rows = describe_rows(sizing, input->count), *most = text_count(limit);
    json_t *reason = job_reject(sizing->fit->job, CODE_TOO_MANY_ROWS, "%s has %s on %s, over the limit of %s",
                                input->filename, rows, sizing->trial->data, most);
    json_object_set_new(put_size(reason, sizing, input->count, limit), "estimate",
                        json_integer(input->estimate));
    job_locate(advise(sizing->fit, reason), input->filename, 0, 0);
}

static void reject_total(const Sizing *sizing)
{
    const Trial *trial = sizing->trial;
    g_autofree char *rows = describe_rows(sizing, total_rows(trial, FALSE)),
                    *most = text_count(trial->total_rows);
    json_t *reason =
        job_reject(sizing->fit->job, CODE_TOO_MANY_ROWS,
                   "the inputs have %s in all on %s, over the limit of %s for a data_movement rewrite", rows,
                   trial->data, most);
    advise(sizing->fit, put_size(reason, sizing, total_rows(trial, FALSE), trial->total_rows));
}

/* The verdict is settled: this only gives the reason and the finding their size. */
static void count_the_rest(Sizing *sizing, PlanInput *input)
{
    gboolean countable = input->estimate <= MOST_WORTH_COUNTING;
    gint64 rows = countable ? measure_all_rows(sizing->fit->db, input->sql) : COUNT_FAILED;
    if (countable && rows == COUNT_FAILED)
        fit_recover(sizing->fit);
    sizing->at_least |= rows == COUNT_FAILED;
    input->count = MAX(input->count, rows);
}

static void count_input(Sizing *sizing, guint index)
{
    Fit *fit = sizing->fit;
    PlanInput *input = sizing->trial->inputs->pdata[index];
    gint64 limit = fit->job->settings->limits.input_rows;
    input->count = measure_rows(fit->db, input->sql, limit + 1);
    if (input->count == COUNT_FAILED) {
        /* Fetch has a longer time limit, and can tell an error that only the whole target raises. */
        sizing->at_least = TRUE;
        fit_recover(fit);
    } else if (input->count > limit) {
        count_the_rest(sizing, input);
        reject_rows(sizing, input);
    }
}

static void weigh_input(Sizing *sizing, const PlanInput *input)
{
    Fit *fit = sizing->fit;
    gint64 limit_mb = fit->job->settings->limits.input_mb, bytes = measure_bytes(fit->db, input->sql);
    if (bytes == COUNT_FAILED)
        fit_recover(fit);
    if (bytes <= megabytes(limit_mb))
        return;
    sizing->bytes += bytes;
    g_autofree char *size = g_format_size(bytes);
    json_t *reason = job_reject(fit->job, CODE_TOO_MANY_BYTES,
                                "%s has %s on %s, over the limit of %" G_GINT64_FORMAT " MB", input->filename,
                                size, sizing->trial->data, limit_mb);
    json_object_set_new(reason, "bytes", json_integer(bytes));
    job_locate(advise(fit, reason), input->filename, 0, 0);
}

static gboolean can_go_on(const Sizing *sizing)
{
    return sizing->fit->job->outcome <= OUTCOME_REJECT;
}

static void count_inputs_over(Sizing *sizing)
{
    const Settings *settings = sizing->fit->job->settings;
    const Trial *trial = sizing->trial;
    gboolean total_over = trial->total_rows > 0 && total_rows(trial, TRUE) > trial->total_rows;
    for (guint i = 0; i < trial->inputs->len && can_go_on(sizing); i++) {
        const PlanInput *input = trial->inputs->pdata[i];
        gboolean heavy = sizing->estimates[i].bytes > (double)megabytes(settings->limits.input_mb);
        if (total_over || heavy || input->estimate > settings->limits.input_rows)
            count_input(sizing, i);
        if (heavy && input->count > 0 && input->count <= settings->limits.input_rows &&
            sizing->estimates[i].bytes / (double)input->estimate * (double)input->count >
                (double)megabytes(settings->limits.input_mb))
            weigh_input(sizing, input);
    }
    if (total_over && !job_failed(sizing->fit->job) && total_rows(trial, FALSE) > trial->total_rows)
        reject_total(sizing);
}

/* A refused run never reaches fetch, which reports this for any other. */
static void report_movement(Sizing *sizing)
{
    Job *job = sizing->fit->job;
    for (guint i = 0; i < sizing->trial->inputs->len && can_go_on(sizing); i++) {
        const PlanInput *input = sizing->trial->inputs->pdata[i];
        if (input->count < 0 && !sizing->at_least)
            count_input(sizing, i);
    }
    gint64 rows = total_rows(sizing->trial, FALSE);
    gint64 limit = MIN(job->settings->limits.movement_rows, job->settings->limits.input_rows);
    g_autofree char *size = describe_rows(sizing, rows), *most = text_count(limit);
    g_autofree char *bytes = g_format_size(sizing->bytes);
    const char *data = sizing->trial->data;
    json_t *finding =
        rows > limit
            ? job_finding(job, CODE_DATA_MOVEMENT, "the inputs hold %s on %s, over the limit of %s", size,
                          data, most)
            : job_finding(job, CODE_DATA_MOVEMENT, "the inputs hold %s in %s on %s", bytes, size, data);
    if (sizing->bytes)
        json_object_set_new(finding, "bytes", json_integer(sizing->bytes));
    job_hint(put_size(finding, sizing, rows, limit), AGGREGATE_HINT);
}

void check_size(Fit *fit, Trial *trial, const Data *data)
{
    g_autofree Estimate *estimates = g_new0(Estimate, trial->inputs->len);
    Sizing sizing = {.fit = fit, .trial = trial, .data = data, .estimates = estimates};
    estimate_inputs(&sizing);
    if (job_failed(fit->job))
        return;
    count_inputs_over(&sizing);
    if (fit->job->outcome == OUTCOME_REJECT && fit->task->kind == REQUEST_RUN)
        report_movement(&sizing);
}
