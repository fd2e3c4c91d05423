#include "stages/fetch/findings.h"

#include "core/base/text.h"

json_t *note_put_size(json_t *note, gint64 rows, gint64 limit)
{
    json_object_set_new(note, "rows", json_integer(rows));
    json_object_set_new(note, "limit", json_integer(limit));
    return note;
}

static void report_input(Job *job, const Trial *trial, const FetchedInput *input)
{
    const char *file = input->filename;
    double limit = job->settings->findings.slow_query_seconds;
    if (input->rows == 0)
        json_put_text(job_finding(job, CODE_EMPTY_INPUT, "%s has no rows on %s", file, trial->data), "input",
                      file);
    if (input->seconds > limit) {
        json_t *finding = job_finding(job, CODE_SLOW_QUERY, "the query for %s took %.3g s on %s, over %g s",
                                      file, input->seconds, trial->data, limit);
        json_put_text(finding, "input", file);
        json_object_set_new(finding, "seconds", json_real(input->seconds));
    }
}

void report_findings(Job *job, const Trial *trial, const FetchedTrial *fetched)
{
    gint64 limit = job->settings->limits.movement_rows;
    if (fetched->rows > limit) {
        g_autofree char *count = text_count(fetched->rows), *most = text_count(limit);
        g_autofree char *size = g_format_size(fetched->bytes);
        json_t *finding =
            job_finding(job, CODE_DATA_MOVEMENT, "the inputs hold %s rows (%s) on %s, over the limit of %s",
                        count, size, trial->data, most);
        json_object_set_new(note_put_size(finding, fetched->rows, limit), "bytes",
                            json_integer(fetched->bytes));
        job_hint(finding, AGGREGATE_HINT);
    }
    for (guint i = 0; i < fetched->inputs->len; i++)
        report_input(job, trial, fetched_input(fetched, i));
}
