#include "core/job/fetched.h"

#include <signal.h>
#include <unistd.h>

#include "core/job/choice.h"

static const char *const MISSING_NAMES[MISSING_KINDS] = {NULL, "numbers", "all"};

static void input_clear(gpointer data)
{
    FetchedInput *input = data;
    g_free(input->filename);
    g_free(input->sha256);
}

static void trial_free(gpointer data)
{
    FetchedTrial *trial = data;
    g_free(trial->name);
    g_free(trial->skipped);
    g_free(trial->snapshot_time);
    g_array_unref(trial->inputs);
    g_free(trial);
}

Fetched *fetched_new(void)
{
    Fetched *fetched = g_new(Fetched, 1);
    *fetched = (Fetched){.trials = g_ptr_array_new_with_free_func(trial_free)};
    return fetched;
}

void fetched_free(Fetched *fetched)
{
    g_free(fetched->snapshot_time);
    g_ptr_array_unref(fetched->trials);
    g_free(fetched);
}

FetchedTrial *fetched_add_trial(Fetched *fetched, const char *name, const char *snapshot_time)
{
    FetchedTrial *trial = g_new(FetchedTrial, 1);
    *trial = (FetchedTrial){.name = g_strdup(name),
                            .snapshot_time = g_strdup(snapshot_time),
                            .inputs = g_array_new(FALSE, FALSE, sizeof(FetchedInput))};
    g_array_set_clear_func(trial->inputs, input_clear);
    g_ptr_array_add(fetched->trials, trial);
    return trial;
}

void fetched_add_input(FetchedTrial *trial, const FetchedInput *input)
{
    FetchedInput copy = *input;
    copy.filename = g_strdup(input->filename);
    copy.sha256 = g_strdup(input->sha256);
    g_array_append_val(trial->inputs, copy);
    trial->missing = trial->inputs->len == 1 ? input->missing : MIN(trial->missing, input->missing);
    trial->rows += input->rows;
    trial->bytes += input->bytes;
    trial->seconds += input->seconds;
    trial->transient |= input->sha256 != NULL;
}

const FetchedTrial *fetched_find(const Fetched *fetched, const char *name)
{
    for (guint i = 0; i < fetched->trials->len; i++)
        if (g_str_equal(((const FetchedTrial *)fetched->trials->pdata[i])->name, name))
            return fetched->trials->pdata[i];
    return NULL;
}

void fetched_remove_transient(const Job *job, const Fetched *fetched)
{
    for (guint i = 0; i < fetched->trials->len; i++) {
        const FetchedTrial *trial = fetched->trials->pdata[i];
        if (trial->transient)
            job_remove_trial(job, trial->name, TRIAL_INPUTS);
    }
}

static Fetched *fetched_from_json(const json_t *json)
{
    Fetched *fetched = fetched_new();
    fetched->snapshot_time = g_strdup(json_text_or(json, "snapshot_time", ""));
    const char *name;
    json_t *entry, *input;
    json_object_foreach (json_object_get(json, "trials"), name, entry) {
        FetchedTrial *trial =
            fetched_add_trial(fetched, name, json_text_or(entry, "snapshot_time", fetched->snapshot_time));
        trial->skipped = g_strdup(json_text(entry, "skipped"));
        size_t i;
        json_array_foreach (json_object_get(entry, "inputs"), i, input)
            fetched_add_input(trial, &(FetchedInput){.filename = (char *)json_text(input, "filename"),
                                                     .rows = json_count(input, "rows"),
                                                     .bytes = json_count(input, "bytes"),
                                                     .seconds = json_double(input, "seconds"),
                                                     .sha256 = (char *)json_text(input, "sha256"),
                                                     .missing = json_choice(input, "missing", MISSING_NAMES,
                                                                            MISSING_KINDS)});
    }
    return fetched;
}

Fetched *fetched_load(const Job *job)
{
    json_auto_t *json = job_read(job, JOB_FETCHED);
    return fetched_from_json(json);
}

Fetched *fetched_load_so_far(const Job *job)
{
    g_autofree char *path = job_path(job, JOB_FETCHING);
    json_auto_t *json = json_read(path, NULL);
    if (json && kill((pid_t)json_count(json, "pid"), 0) != 0 && file_exists(path))
        die(OUTCOME_FAULT, "the fetch stage did not finish: run it again");
    return json ? fetched_from_json(json) : NULL;
}

static json_t *trial_to_json(const FetchedTrial *trial)
{
    if (trial->skipped)
        return json_pack("{so}", "skipped", json_from_text(trial->skipped));
    json_t *inputs = json_array();
    for (guint i = 0; i < trial->inputs->len; i++) {
        const FetchedInput *input = fetched_input(trial, i);
        json_array_append_new(inputs, json_pack("{ss sI sI sf ss* ss*}", "filename", input->filename, "rows",
                                                (json_int_t)input->rows, "bytes", (json_int_t)input->bytes,
                                                "seconds", input->seconds, "sha256", input->sha256, "missing",
                                                MISSING_NAMES[input->missing]));
    }
    return json_pack("{ss sI sI so}", "snapshot_time", trial->snapshot_time, "rows", (json_int_t)trial->rows,
                     "bytes", (json_int_t)trial->bytes, "inputs", inputs);
}

static json_t *fetched_to_json(const Fetched *fetched)
{
    json_t *trials = json_object();
    for (guint i = 0; i < fetched->trials->len; i++) {
        const FetchedTrial *trial = fetched->trials->pdata[i];
        json_object_set_new(trials, trial->name, trial_to_json(trial));
    }
    return json_pack("{ss so}", "snapshot_time", fetched->snapshot_time, "trials", trials);
}

void fetched_publish(const Job *job, const Fetched *fetched)
{
    json_auto_t *json = fetched_to_json(fetched);
    job_write(job, JOB_FETCHED, json);
    g_autofree char *so_far = job_path(job, JOB_FETCHING);
    g_autoptr(GError) error = NULL;
    if (!job_failed(job) && file_exists(so_far) && !tree_remove(so_far, &error))
        die_error(error);
}

void fetched_publish_so_far(const Job *job, const Fetched *fetched)
{
    json_auto_t *json = fetched_to_json(fetched);
    json_object_set_new(json, "pid", json_integer(getpid()));
    job_write(job, JOB_FETCHING, json);
}
