#include "stages/fetch/failure.h"

#include "core/base/text.h"
#include "postgres/db/measure.h"
#include "stages/fetch/findings.h"
#include "stages/fetch/query.h"

/* The rows of the input that failed, and of all its trial's inputs. */
typedef struct {
    gint64 rows, total;
    gboolean rows_exact, total_exact;
} Size;

static const PlanInput *planned_of(const Failure *failure)
{
    return failure->trial->inputs->pdata[failure->index];
}

gboolean failure_is_too_large(const Failure *failure)
{
    return failure->status == EXPORT_TOO_MANY_ROWS || failure->status == EXPORT_TOO_MANY_BYTES;
}

/* The SQLSTATEs stand for temp_file_limit, a number too large for its type, and a fixed limit of the
 * server. */
gboolean failure_is_too_costly(const Failure *failure)
{
    const DbProblem *problem = &failure->input->db->problem;
    return failure->status == EXPORT_FAILED &&
           (problem->code == CODE_QUERY_TIMEOUT ||
            g_strv_contains((const char *[]){"53400", "22003", "54000", NULL}, problem->sqlstate));
}

gboolean failure_blames_query(const Failure *failure)
{
    return failure->status == EXPORT_FAILED ? failure->input->db->problem.outcome == OUTCOME_REJECT
                                            : failure->status != EXPORT_MALFORMED;
}

static TrialLimits limits_of(const Failure *failure)
{
    return trial_limits(failure->trial, failure->input->db->settings);
}

static gboolean is_over_total(const Failure *failure)
{
    return failure->trial_rows > limits_of(failure).total_rows;
}

static char *describe_rows(gint64 rows, gboolean exact)
{
    g_autofree char *count = text_count(rows);
    return g_strdup_printf("%s%s rows", exact ? "" : "at least ", count);
}

static char *describe_too_many_rows(const Failure *failure, Size size)
{
    const char *data = failure->trial->data;
    if (!is_over_total(failure)) {
        g_autofree char *rows = describe_rows(size.rows, size.rows_exact),
                        *most = text_count(limits_of(failure).rows);
        return g_strdup_printf("%s has %s on %s, over the limit of %s", planned_of(failure)->filename, rows,
                               data, most);
    }
    g_autofree char *rows = describe_rows(size.total, size.total_exact),
                    *most = text_count(limits_of(failure).total_rows);
    return g_strdup_printf("the inputs have %s in all on %s, over the limit of %s %s", rows, data, most,
                           failure->trial->role == ROLE_REFERENCE ? "(limits.reference_rows)"
                                                                  : "for a data_movement rewrite");
}

static Size size_seen(const Failure *failure)
{
    return (Size){.rows = failure->input->rows[ROWS_AS_SENT], .total = failure->trial_rows};
}

char *failure_describe(const Failure *failure)
{
    const char *file = planned_of(failure)->filename, *data = failure->trial->data;
    const Db *db = failure->input->db;
    g_autofree char *rows = text_count(failure->input->rows[ROWS_AS_SENT]);
    gboolean is_reference = failure->trial->role == ROLE_REFERENCE;
    switch (failure->status) {
    case EXPORT_TOO_MANY_ROWS:
        return describe_too_many_rows(failure, size_seen(failure));
    case EXPORT_TOO_MANY_BYTES:
        return g_strdup_printf(
            "%s is over the limit of %" G_GINT64_FORMAT " MB%s on %s; the fetch was stopped at row %s", file,
            is_reference ? db->settings->limits.reference_mb : db->settings->limits.input_mb,
            is_reference ? " (limits.reference_mb)" : "", data, rows);
    case EXPORT_NO_COLUMNS:
        return g_strdup_printf("the query for %s selects no column", file);
    case EXPORT_REPEATED_NAME:
        return g_strdup_printf("the query for %s gives two columns named \"%s\" on %s", file,
                               failure->input->repeated_name, data);
    default:
        return g_strdup_printf("the query for %s fails on %s: %s", file, data, db->problem.message);
    }
}

/* The request is refused in any case, so if a count fails, the reason just says "at least". */
static Size count_rows(const Failure *failure, Db *db)
{
    Size size = size_seen(failure);
    if (!db || !db_set_seconds(db, db->settings->database.count_seconds))
        return size;
    for (guint i = failure->index; i < failure->trial->inputs->len; i++) {
        const PlanInput *input = failure->trial->inputs->pdata[i];
        gint64 rows =
            input->estimate <= MOST_WORTH_COUNTING ? measure_all_rows(db, input->sql) : COUNT_FAILED;
        if (rows == COUNT_FAILED)
            return size;
        if (i > failure->index) {
            size.total += rows;
        } else if (rows >= size.rows) {
            size = (Size){.rows = rows, .total = size.total - size.rows + rows, .rows_exact = TRUE};
        } else {
            return size; /* fewer than were fetched, so the query's rows vary from run to run */
        }
    }
    size.total_exact = TRUE;
    return size;
}

static json_t *put_size(json_t *note, const Failure *failure, gint64 rows, gboolean exact, gint64 limit)
{
    if (!exact)
        json_object_set_new(note, "at_least", json_true());
    if (failure->status == EXPORT_TOO_MANY_BYTES)
        json_object_set_new(note, "bytes", json_integer(failure->input->bytes));
    return note_put_size(note, rows, limit);
}

static json_t *reject_size(Job *job, const Task *task, const Failure *failure, Db *counter)
{
    gboolean by_rows = failure->status == EXPORT_TOO_MANY_ROWS;
    Size size = count_rows(failure, counter);
    g_autofree char *message = by_rows ? describe_too_many_rows(failure, size) : failure_describe(failure);
    json_t *reason = job_reject(job, by_rows ? CODE_TOO_MANY_ROWS : CODE_TOO_MANY_BYTES, "%s", message);
    if (is_over_total(failure))
        put_size(reason, failure, size.total, size.total_exact, limits_of(failure).total_rows);
    else
        put_size(reason, failure, size.rows, size.rows_exact, limits_of(failure).rows);
    if (planned_of(failure)->estimate >= 0)
        json_object_set_new(reason, "estimate", json_integer(planned_of(failure)->estimate));
    if (task->kind != REQUEST_RUN)
        return job_hint(reason, AGGREGATE_HINT);

    gint64 limit = MIN(job->settings->limits.movement_rows, job->settings->limits.input_rows);
    g_autofree char *rows = describe_rows(size.total, size.total_exact), *most = text_count(limit);
    json_t *finding =
        by_rows ? job_finding(job, CODE_DATA_MOVEMENT, "the inputs hold %s on %s, over the limit of %s", rows,
                              failure->trial->data, most)
                : job_finding(job, CODE_DATA_MOVEMENT, "%s", message);
    job_hint(put_size(finding, failure, size.total, size.total_exact, limit), AGGREGATE_HINT);
    return job_hint(reason,
                    "the analysis needs a rewrite for this table: `assay optimize %s` prints the brief.",
                    task->analysis);
}

json_t *failure_report(Job *job, const Task *task, const Failure *failure, Db *counter)
{
    const char *file = planned_of(failure)->filename;
    if (failure->status == EXPORT_MALFORMED)
        return job_fault(job, CODE_UNREADABLE_ROWS, "the database sent rows for %s that Assay cannot read",
                         file);
    if (failure->status == EXPORT_FAILED && !(failure->trial->runs_current && failure_blames_query(failure)))
        return db_report(job, failure->input->db, file, failure->trial->data);

    g_autofree char *message = failure_describe(failure);
    if (failure->trial->runs_current)
        return task_reject_current(job, task, message);
    json_t *reason = NULL;
    if (failure_is_too_large(failure))
        reason = reject_size(job, task, failure, counter);
    else if (failure->status == EXPORT_NO_COLUMNS)
        reason = job_reject(job, CODE_NO_COLUMNS, "%s", message);
    else
        reason = job_hint(job_reject(job, CODE_DUPLICATE_COLUMN, "%s", message),
                          "give each column its own name with AS.");
    return job_locate(reason, file, 0, 0);
}
