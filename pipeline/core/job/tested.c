#include "core/job/tested.h"

#include "core/job/choice.h"

static const char *const STATUS_NAMES[TRIAL_STATUSES] = {"passed", "failed", "skipped"};
static const char *const RERUN_NAMES[RERUN_KINDS] = {NULL,     "repeated", "reordered",
                                                     "nudged", "reseeded", "scaled"};

const char *rerun_kind_name(RerunKind kind)
{
    return RERUN_NAMES[kind];
}

Tested *tested_new(void)
{
    Tested *tested = g_new(Tested, 1);
    *tested = (Tested){g_array_new(FALSE, FALSE, sizeof(TrialResult)), g_string_chunk_new(256)};
    return tested;
}

void tested_free(Tested *tested)
{
    g_array_unref(tested->results);
    g_string_chunk_free(tested->strings);
    g_free(tested);
}

void tested_add(Tested *tested, const TrialResult *result)
{
    TrialResult copy = *result;
    const char **texts[] = {&copy.name, &copy.error, &copy.same_as, &copy.rerun_of};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = *texts[i] ? g_string_chunk_insert(tested->strings, *texts[i]) : NULL;
    g_array_append_val(tested->results, copy);
}

const TrialResult *tested_find(const Tested *tested, const char *name)
{
    static const TrialResult NOT_RUN = {.status = TRIAL_SKIPPED, .error = "it was not run"};
    for (guint i = 0; i < tested->results->len; i++)
        if (g_str_equal(tested_at(tested, i)->name, name))
            return tested_at(tested, i);
    return &NOT_RUN;
}

GPtrArray *tested_reruns(const Tested *tested, const char *trial, RerunKind kind)
{
    GPtrArray *reruns = g_ptr_array_new();
    for (guint i = 0; i < tested->results->len; i++) {
        const TrialResult *result = tested_at(tested, i);
        if (result->rerun == kind && result->status == TRIAL_PASSED &&
            g_strcmp0(result->rerun_of, trial) == 0)
            g_ptr_array_add(reruns, (gpointer)result);
    }
    return reruns;
}

Tested *tested_load_file(const Job *job, const char *file)
{
    json_auto_t *json = job_read(job, file);
    Tested *tested = tested_new();
    const char *name;
    json_t *entry;
    json_object_foreach (json_object_get(json, "trials"), name, entry)
        tested_add(tested,
                   &(TrialResult){.name = name,
                                  .status = json_choice(entry, "status", STATUS_NAMES, TRIAL_STATUSES),
                                  .seconds = json_double(entry, "seconds"),
                                  .error = json_text(entry, "error"),
                                  .code = code_named(json_text(entry, "code")),
                                  .same_as = json_text(entry, "same_as"),
                                  .used_randomness = json_flag(entry, "used_randomness"),
                                  .random_line = (int)json_count(entry, "random_line"),
                                  .pictures = (guint)json_count(entry, "pictures"),
                                  .blank_pictures = (guint)json_count(entry, "blank_pictures"),
                                  .rerun = json_choice(entry, "rerun", RERUN_NAMES, RERUN_KINDS),
                                  .rerun_of = json_text(entry, "rerun_of")});
    return tested;
}

static json_t *unless_zero(json_int_t number)
{
    return number ? json_integer(number) : NULL;
}

static json_t *result_to_json(const TrialResult *result)
{
    return json_pack("{ss sf ss* so* ss* so* so* so* so* ss* ss*}", "status", STATUS_NAMES[result->status],
                     "seconds", result->seconds, "same_as", result->same_as, "error",
                     result->error ? json_from_text(result->error) : NULL, "code", code_name(result->code),
                     "used_randomness", result->used_randomness ? json_true() : NULL, "random_line",
                     unless_zero(result->random_line), "pictures", unless_zero(result->pictures),
                     "blank_pictures", unless_zero(result->blank_pictures), "rerun",
                     RERUN_NAMES[result->rerun], "rerun_of", result->rerun_of);
}

void tested_publish_file(const Job *job, const char *file, const Tested *tested)
{
    json_t *trials = json_object();
    json_auto_t *json = json_pack("{so}", "trials", trials);
    for (guint i = 0; i < tested->results->len; i++)
        json_object_set_new(trials, tested_at(tested, i)->name, result_to_json(tested_at(tested, i)));
    job_write(job, file, json);
}

Tested *tested_load(const Job *job)
{
    return tested_load_file(job, JOB_TESTED);
}

void tested_publish(const Job *job, const Tested *tested)
{
    tested_publish_file(job, JOB_TESTED, tested);
}
