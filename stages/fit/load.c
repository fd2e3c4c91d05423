#include "stages/fit/load.h"

#include "core/base/text.h"
#include "postgres/db/measure.h"

void load_fail(Fit *fit, guint input, const char *data)
{
    if (!fit_recover(fit))
        return;
    g_autofree char *cause =
        g_strdup_printf("the query for %s fails on %s: %s", binding_filename(fit->current, input), data,
                        fit->db->problem.message);
    if (fit->db->problem.code == CODE_QUERY_TIMEOUT)
        job_wait(fit->job, CODE_DATABASE_BUSY, "no sample could be drawn: in the current version, %s", cause);
    else
        task_reject_current(fit->job, fit->task, cause);
}

static gboolean estimate_inputs(Fit *fit, const Data *whole, Load *load)
{
    for (guint i = 0; i < fit->current->queries->len; i++) {
        g_autofree char *sql = binding_sql(fit->current, i, whole->side, NULL);
        Estimate estimate;
        if (!measure_estimate(fit->db, sql, &estimate)) {
            load_fail(fit, i, whole->description);
            return FALSE;
        }
        load->rows[i] = (double)estimate.rows;
        load->total += load->rows[i];
    }
    return TRUE;
}

/* Replaces the estimates in `load` with counts where it can, and returns a lower bound on the total. A failed
 * count is not reported here: the fetch stage runs the same query, with a longer time limit. */
static double count_inputs(Fit *fit, const Data *whole, Load *load)
{
    double least = 0;
    load->counted = TRUE;
    for (guint i = 0; i < fit->current->queries->len && !job_failed(fit->job); i++) {
        g_autofree char *sql = binding_sql(fit->current, i, whole->side, NULL);
        gint64 most = fit->job->settings->limits.reference_rows + 1;
        gboolean countable = load->rows[i] <= MOST_WORTH_COUNTING;
        gint64 rows = countable ? measure_all_rows(fit->db, sql) : measure_rows(fit->db, sql, most);
        gboolean exact = rows != COUNT_FAILED && (countable || rows < most);
        if (rows == COUNT_FAILED)
            fit_recover(fit);
        load->counted &= exact;
        load->total += exact ? (double)rows - load->rows[i] : 0;
        load->rows[i] = exact ? (double)rows : load->rows[i];
        least += (double)MAX(rows, 0);
    }
    return least;
}

Load load_measure(Fit *fit, const Data *whole, const Overruns *overruns)
{
    gint64 budget = fit->job->settings->limits.reference_rows;
    Load load = {.side = whole->side,
                 .rows = g_new0(double, fit->current->queries->len),
                 .excess = g_strdup(overruns->first),
                 .most_rows = (double)(overruns->rows ? MIN(overruns->rows, budget) : budget),
                 .most_share = overruns->share};
    if (!estimate_inputs(fit, whole, &load) || (load.total <= (double)budget && !overruns->rows))
        return load;
    double least = count_inputs(fit, whole, &load);
    g_autofree char *rows = text_count((gint64)least), *most = text_count(budget);
    if (!load.excess && least > (double)budget)
        load.excess = g_strdup_printf("the inputs have %s%s rows in all on %s, over the limit of %s "
                                      "(limits.reference_rows)",
                                      load.counted ? "" : "at least ", rows, whole->description, most);
    /* An earlier fetch got too many rows, so shrink the sample even though the estimate or the count now
     * fits. */
    if (overruns->rows && load.total <= load.most_rows)
        load.most_share = MIN(load.most_share, 0.5);
    return load;
}

/* Small inputs stay whole, and the others share the rest in proportion. */
double load_limit(const Load *load, guint input, guint inputs)
{
    double small = load->most_rows / (4 * inputs), kept = 0;
    for (guint i = 0; i < inputs; i++)
        kept += load->rows[i] <= small ? load->rows[i] : 0;
    if (load->rows[input] <= small || load->total <= load->most_rows)
        return load->most_rows;
    return (load->most_rows - kept) * load->rows[input] / (load->total - kept);
}

void load_clear(Load *load)
{
    g_clear_pointer(&load->rows, g_free);
    g_clear_pointer(&load->excess, g_free);
}
