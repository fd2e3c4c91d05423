#include "stages/fetch/verdict.h"

#include "core/base/text.h"

#define AGGREGATE_HINT "filter and aggregate in SQL, so that only what the report shows is fetched."

static gboolean is_too_large(const Failure *failure)
{
    return failure->status == INPUT_TOO_MANY_ROWS || failure->status == INPUT_TOO_MANY_BYTES;
}

static gboolean is_over_total(const Failure *failure)
{
    return failure->trial->total_rows > 0 && failure->trial_rows > failure->trial->total_rows;
}

static gint64 row_limit(const Failure *failure, const Settings *settings)
{
    return is_over_total(failure) ? failure->trial->total_rows : settings->limits.input_rows;
}

gboolean failure_is_the_querys(const Failure *failure, const Db *db)
{
    return failure->status == INPUT_FAILED ? db->problem.outcome == OUTCOME_REJECT
                                           : failure->status != INPUT_MALFORMED;
}

char *failure_describe(const Failure *failure, const Db *db)
{
    const char *file = failure->filename, *data = failure->trial->data;
    g_autofree char *limit = text_count(row_limit(failure, db->settings));
    g_autofree char *rows = text_count(failure->input->rows[ROWS_AS_SENT]);
    g_autofree char *total = text_count(failure->trial_rows);
    switch (failure->status) {
    case INPUT_TOO_MANY_ROWS:
        if (is_over_total(failure))
            return g_strdup_printf(
                "the inputs have at least %s rows in all on %s, over the limit of %s for a "
                "data_movement rewrite; the fetch was stopped in %s",
                total, data, limit, file);
        return g_strdup_printf(
            "%s has at least %s rows on %s, over the limit of %s; the fetch was stopped there", file, rows,
            data, limit);
    case INPUT_TOO_MANY_BYTES:
        return g_strdup_printf("%s is over the limit of %" G_GINT64_FORMAT
                               " MB on %s; the fetch was stopped at row %s",
                               file, db->settings->limits.input_mb, data, rows);
    case INPUT_NO_COLUMNS:
        return g_strdup_printf("the query for %s selects no column", file);
    case INPUT_REPEATED_NAME:
        return g_strdup_printf("the query for %s gives two columns named \"%s\" on %s", file,
                               failure->input->repeated_name, data);
    default:
        return g_strdup_printf("the query for %s fails on %s: %s", file, data, db->problem.message);
    }
}

static json_t *put_size(json_t *note, gint64 rows, gint64 limit)
{
    json_object_set_new(note, "rows", json_integer(rows));
    json_object_set_new(note, "limit", json_integer(limit));
    return note;
}

static json_t *put_cut_size(json_t *note, const Failure *failure, gint64 rows, gint64 limit)
{
    json_object_set_new(note, "at_least", json_true());
    json_object_set_new(note, "bytes", json_integer(failure->input->bytes));
    return put_size(note, rows, limit);
}

static json_t *reject_size(Job *job, const Task *task, const Failure *failure, const char *message)
{
    json_t *reason =
        job_reject(job, failure->status == INPUT_TOO_MANY_ROWS ? CODE_TOO_MANY_ROWS : CODE_TOO_MANY_BYTES,
                   "%s", message);
    put_cut_size(reason, failure,
                 is_over_total(failure) ? failure->trial_rows : failure->input->rows[ROWS_AS_SENT],
                 row_limit(failure, job->settings));
    if (task->kind != REQUEST_RUN)
        return job_hint(reason, AGGREGATE_HINT);
    put_cut_size(job_finding(job, CODE_DATA_MOVEMENT, "%s", message), failure, failure->trial_rows,
                 job->settings->limits.movement_rows);
    return job_hint(reason,
                    "the analysis needs a rewrite for this table: `assay optimize %s` prints the brief.",
                    task->analysis);
}

json_t *failure_report(Job *job, const Task *task, const Failure *failure, const Db *db)
{
    if (failure->status == INPUT_MALFORMED)
        return job_fault(job, CODE_UNREADABLE_ROWS, "the database sent rows for %s that Assay cannot read",
                         failure->filename);
    if (failure->status == INPUT_FAILED &&
        !(failure->trial->runs_current && failure_is_the_querys(failure, db)))
        return db_report(job, db, failure->filename, failure->trial->data);

    g_autofree char *message = failure_describe(failure, db);
    if (failure->trial->runs_current)
        return job_hint(
            job_reject(job, CODE_CURRENT_VERSION_FAILS,
                       "the candidate is not at fault, but there is nothing to compare it with: in the "
                       "current version, v%d, %s",
                       task->version, message),
            "send it as an edit (a recipe with `replaces` and no `optimization`), which is not compared.");
    json_t *reason = NULL;
    if (is_too_large(failure))
        reason = reject_size(job, task, failure, message);
    else if (failure->status == INPUT_NO_COLUMNS)
        reason = job_reject(job, CODE_NO_COLUMNS, "%s", message);
    else
        reason = job_hint(job_reject(job, CODE_DUPLICATE_COLUMN, "%s", message),
                          "give each column its own name with AS.");
    return job_locate(reason, failure->filename, 0, 0);
}

static void report_input(Job *job, const Trial *trial, const json_t *input)
{
    const char *file = json_text(input, "filename");
    double seconds = json_double(input, "seconds"), limit = job->settings->findings.slow_query_seconds;
    if (json_count(input, "rows") == 0)
        json_put_text(job_finding(job, CODE_EMPTY_INPUT, "%s has no rows on %s", file, trial->data), "input",
                      file);
    if (seconds > limit) {
        json_t *finding = job_finding(job, CODE_SLOW_QUERY, "the query for %s took %.3g s on %s, over %g s",
                                      file, seconds, trial->data, limit);
        json_put_text(finding, "input", file);
        json_object_set_new(finding, "seconds", json_real(seconds));
    }
}

void report_findings(Job *job, const Trial *trial, const json_t *fetched)
{
    gint64 rows = json_count(fetched, "rows"), bytes = json_count(fetched, "bytes");
    gint64 limit = job->settings->limits.movement_rows;
    if (rows > limit) {
        g_autofree char *count = text_count(rows), *most = text_count(limit), *size = g_format_size(bytes);
        json_t *finding =
            job_finding(job, CODE_DATA_MOVEMENT, "the inputs hold %s rows (%s) on %s, over the limit of %s",
                        count, size, trial->data, most);
        json_object_set_new(put_size(finding, rows, limit), "bytes", json_integer(bytes));
        job_hint(finding, AGGREGATE_HINT);
    }
    size_t i;
    json_t *input;
    json_array_foreach (json_object_get(fetched, "inputs"), i, input)
        report_input(job, trial, input);
}
