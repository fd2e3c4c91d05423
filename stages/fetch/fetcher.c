#include "stages/fetch/fetcher.h"

#include <errno.h>
#include <unistd.h>

Fetcher *fetcher_new(Job *job, const Plan *plan, Db *db)
{
    g_autofree char *path = job_path(job, JOB_SQL_LITERALS);
    json_auto_t *literals = file_exists(path) ? job_read(job, path) : NULL;
    Fetcher *fetcher = g_new(Fetcher, 1);
    *fetcher =
        (Fetcher){.job = job,
                  .plan = plan,
                  .db = db,
                  .constants = constants_new(literals),
                  .inputs = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)input_free),
                  .trials = json_object()};
    return fetcher;
}

void fetcher_free(Fetcher *fetcher)
{
    g_array_unref(fetcher->constants);
    g_hash_table_unref(fetcher->inputs);
    json_decref(fetcher->trials);
    g_free(fetcher);
}

/* The input files, of any trial, that hold a query's rows in one way. Their folders are made. */
static GPtrArray *paths_for(const Fetcher *fetcher, const char *sql, TrialRows rows)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (guint t = 0; t < fetcher->plan->trials->len; t++) {
        const Trial *trial = fetcher->plan->trials->pdata[t];
        for (guint i = 0; i < trial->inputs->len && trial->rows == rows; i++) {
            const PlanInput *planned = trial->inputs->pdata[i];
            if (!g_str_equal(planned->sql, sql))
                continue;
            g_autofree char *folder = jobdir_trial_path(fetcher->job->dir, trial->name, TRIAL_INPUTS, NULL);
            g_autoptr(GError) error = NULL;
            if (!dir_make(folder, &error))
                die_error(error);
            g_ptr_array_add(paths, g_build_filename(folder, planned->filename, NULL));
        }
    }
    return paths;
}

static void link_to_first(const GPtrArray *paths)
{
    for (guint i = 1; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if ((unlink(path) != 0 && errno != ENOENT) || link(paths->pdata[0], path) != 0) {
            g_autoptr(GError) error = NULL;
            file_fail(&error, "link", path);
            die_error(error);
        }
    }
}

static Input *run_query(const Fetcher *fetcher, const char *sql, gint64 max_rows)
{
    InputOrder order = {.sql = sql,
                        .max_rows = max_rows,
                        .max_bytes = megabytes(fetcher->job->settings->limits.input_mb),
                        .constants = fetcher->constants};
    GPtrArray *paths[ROWS_KINDS];
    for (TrialRows rows = ROWS_AS_SENT; rows <= ROWS_NONE; rows++) {
        paths[rows] = paths_for(fetcher, sql, rows);
        order.paths[rows] = paths[rows]->len ? paths[rows]->pdata[0] : NULL;
    }
    Input *input = input_fetch(fetcher->db, &order);
    for (int rows = 0; rows < ROWS_KINDS; rows++) {
        if (input->status == INPUT_FETCHED)
            link_to_first(paths[rows]);
        g_ptr_array_unref(paths[rows]);
    }
    return input;
}

/* `rows_before` is how many rows the trial's earlier inputs have. */
static const Input *fetch_input(Fetcher *fetcher, const Trial *trial, const PlanInput *planned,
                                gint64 rows_before)
{
    gint64 max_rows = fetcher->job->settings->limits.input_rows;
    if (trial->total_rows > 0)
        max_rows = MIN(max_rows, trial->total_rows - rows_before);
    Input *input = g_hash_table_lookup(fetcher->inputs, planned->sql);
    if (!input) {
        input = run_query(fetcher, planned->sql, max_rows);
        g_hash_table_insert(fetcher->inputs, planned->sql, input);
    }
    gint64 rows = input->rows[ROWS_AS_SENT];
    InputStatus status =
        input->status == INPUT_FETCHED && rows > max_rows ? INPUT_TOO_MANY_ROWS : input->status;
    if (status == INPUT_FETCHED)
        return input;
    fetcher->failure = (Failure){trial, planned->filename, input, status, rows_before + rows};
    return NULL;
}

static void warn_inexact(const Fetcher *fetcher, const char *filename, const Input *input)
{
    for (guint i = 0; i < input->inexact->len; i++) {
        json_t *warning = job_warn(fetcher->job, CODE_INEXACT_VALUES, "in %s, %s", filename,
                                   (char *)input->inexact->pdata[i]);
        job_locate(job_hint(warning, "convert them in the SQL, or cast the column to text."), filename, 0, 0);
    }
}

gboolean fetcher_fetch(Fetcher *fetcher, const Trial *trial)
{
    if (!trial || json_object_get(fetcher->trials, trial->name))
        return TRUE;
    json_auto_t *inputs = json_array();
    json_auto_t *profile = json_object();
    gint64 rows = 0, bytes = 0;
    for (guint i = 0; i < trial->inputs->len; i++) {
        const PlanInput *planned = trial->inputs->pdata[i];
        const Input *input = fetch_input(fetcher, trial, planned, rows);
        if (!input)
            return FALSE;
        /* Nothing more is moved for a file that is made from another trial's rows. */
        gint64 moved = trial->rows == ROWS_AS_SENT ? input->bytes : 0;
        rows += input->rows[trial->rows];
        bytes += moved;
        json_array_append_new(inputs, json_pack("{ss sI sI sf}", "filename", planned->filename, "rows",
                                                (json_int_t)input->rows[trial->rows], "bytes",
                                                (json_int_t)moved, "seconds", input->seconds));
        json_put(profile, planned->filename, input->profiles[trial->rows]);
        if (g_str_equal(trial->name, fetcher->plan->result))
            warn_inexact(fetcher, planned->filename, input);
    }
    json_object_set_new(
        fetcher->trials, trial->name,
        json_pack("{sI sI sO}", "rows", (json_int_t)rows, "bytes", (json_int_t)bytes, "inputs", inputs));
    if (trial->role == ROLE_ORIGINAL || trial->role == ROLE_ALTERED) {
        g_autofree char *path = jobdir_trial_path(fetcher->job->dir, trial->name, TRIAL_PROFILE, NULL);
        job_write(fetcher->job, path, profile);
    }
    return TRUE;
}

void fetcher_skip(Fetcher *fetcher, const Trial *trial, const char *why)
{
    if (!trial)
        return;
    g_autofree char *folder = jobdir_trial_path(fetcher->job->dir, trial->name, NULL, NULL);
    g_autoptr(GError) error = NULL;
    if (!tree_remove(folder, &error))
        die_error(error);
    json_object_set_new(fetcher->trials, trial->name, json_pack("{so}", "skipped", json_from_text(why)));
}
