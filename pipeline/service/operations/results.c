/* Operations that give what a job made: its values, its inputs, what its script printed, and its files. */
#include <fcntl.h>
#include <math.h>
#include <sys/stat.h>

#include "core/facts/facts.h"
#include "core/spool/jobdir.h"
#include "core/spool/reports.h"
#include "core/spool/store.h"
#include "service/client/story.h"
#include "service/operations/functions.h"
#include "service/operations/input_rows.h"
#include "service/operations/offline.h"

/* A script may have left a link or a FIFO where a file should be. `path` may be NULL. */
static GString *read_plain_file(const char *path, const char *name, GError **error)
{
    g_auto(Fd) fd = path ? open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK) : -1;
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))
        return refuse(error, OUTCOME_REJECT,
                      "%s is not here: it was never written, or `assay gc` has freed it.", name);
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, FALSE, error);
    return file ? g_string_new_len(g_mapped_file_get_contents(file), (gssize)g_mapped_file_get_length(file))
                : NULL;
}

/* One trial of a finished job. */
typedef struct {
    json_t *story;
    const json_t *trial; /* in the story */
    const char *job, *name;
    char *dir;
} ChosenTrial;

static void chosen_clear(ChosenTrial *chosen)
{
    json_decref(chosen->story);
    g_free(chosen->dir);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ChosenTrial, chosen_clear)

/* The first trial whose script failed, else the one whose outputs are the job's. */
static char *default_trial(const ChosenTrial *chosen)
{
    size_t i;
    json_t *trial;
    gboolean has_failed = json_object_get(chosen->story, "reasons") != NULL;
    json_array_foreach (json_object_get(chosen->story, "trials"), i, trial)
        if (has_failed && json_object_get(trial, "error"))
            return g_strdup(json_text(trial, "name"));
    json_auto_t *plan = jobdir_read(chosen->dir, JOB_PLAN);
    return g_strdup(json_text_or(plan, "result", ""));
}

/* Finds the trial that the call's `id`, `dataset` and `trial` arguments name. */
static gboolean choose_trial(const Call *call, ChosenTrial *chosen, GError **error)
{
    const char *id = call_text(call, "id");
    g_autofree char *place = store_place(id, call_text(call, "dataset"));
    g_autofree char *job = spool_is_job_id(id) ? g_strdup(id)
                           : store_is_id(id)   ? store_latest_job(call->spool, place)
                                               : NULL;
    if (!job) {
        refuse(error, OUTCOME_REJECT, "\"%s\" is neither a job nor an analysis that has a good run%s", id,
               call_text(call, "dataset") ? " on that dataset" : "");
        return FALSE;
    }
    if (!(chosen->story = story_of_job(call->spool, job, error)))
        return FALSE;
    chosen->job = json_text(chosen->story, "job");
    chosen->dir = spool_path(call->spool, json_text(chosen->story, "dir"));
    g_autofree char *wanted =
        call_text(call, "trial") ? g_strdup(call_text(call, "trial")) : default_trial(chosen);
    g_autoptr(GString) names = g_string_new(NULL);
    size_t i;
    json_t *trial;
    json_array_foreach (json_object_get(chosen->story, "trials"), i, trial) {
        g_string_append_printf(names, "%s%s", i ? ", " : "", json_text(trial, "name"));
        if (g_strcmp0(wanted, json_text(trial, "name")) == 0)
            chosen->trial = trial;
    }
    chosen->name = json_text(chosen->trial, "name");
    if (!json_text(chosen->story, "finished_at"))
        refuse(error, OUTCOME_REJECT, "job %s has not finished", job);
    else if (names->len == 0)
        refuse(error, OUTCOME_REJECT, "job %s ended before any query or script was run", job);
    else if (!chosen->trial)
        refuse(error, OUTCOME_REJECT, "job %s has no trial \"%s\"; it has %s", job, wanted, names->str);
    else
        return TRUE;
    return FALSE;
}

static json_t *fact_value(const Fact *fact)
{
    if (fact->text)
        return json_from_text(fact->text);
    if (!isfinite(fact->number))
        return json_null();
    gboolean is_whole = fabs(fact->number) < 1e15 && fact->number == floor(fact->number);
    return is_whole ? json_integer((json_int_t)fact->number) : json_real(fact->number);
}

json_t *op_values(Call *call, GError **error)
{
    g_auto(ChosenTrial) chosen = {0};
    if (!choose_trial(call, &chosen, error))
        return NULL;
    g_autofree char *path = jobdir_trial_path(chosen.dir, chosen.name, TRIAL_FACTS, NULL);
    if (!file_exists(path))
        return refuse(
            error, OUTCOME_REJECT,
            "the trial %s of job %s has no values: its report was never read, or `assay gc` has freed them",
            chosen.name, chosen.job);
    g_autoptr(Facts) facts = facts_load(path, error);
    if (!facts)
        return NULL;
    json_t *values = json_array();
    for (guint i = 0; i < facts->list->len; i++) {
        const Fact *fact = facts_at(facts, i);
        json_array_append_new(values, json_pack("{ss ss ss ss ss so}", "output", fact->output, "figure",
                                                fact->figure, "series", fact->series, "label", fact->label,
                                                "measure", fact->measure, "value", fact_value(fact)));
    }
    return json_pack("{ss ss so}", "job", chosen.job, "trial", chosen.name, "values", values);
}

json_t *op_inputs(Call *call, GError **error)
{
    g_auto(ChosenTrial) chosen = {0};
    if (!choose_trial(call, &chosen, error))
        return NULL;
    json_t *inputs = json_array(), *input;
    size_t i;
    json_array_foreach (json_object_get(chosen.trial, "inputs"), i, input) {
        const char *filename = json_text(input, "filename");
        g_autofree char *path = jobdir_trial_path(chosen.dir, chosen.name, TRIAL_INPUTS, filename);
        json_array_append_new(inputs, json_pack("{ss sO* sO* so}", "filename", filename, "rows",
                                                json_object_get(input, "rows"), "bytes",
                                                json_object_get(input, "bytes"), "path",
                                                file_exists(path) ? json_from_text(path) : json_null()));
    }
    return json_pack("{ss ss so}", "job", chosen.job, "trial", chosen.name, "inputs", inputs);
}

json_t *op_input(Call *call, GError **error)
{
    g_auto(ChosenTrial) chosen = {0};
    if (!choose_trial(call, &chosen, error))
        return NULL;
    const json_t *inputs = json_object_get(chosen.trial, "inputs");
    const char *filename = call_text(call, "file");
    if (!filename && json_array_size(inputs) > 1)
        return refuse(error, OUTCOME_USAGE, "job %s has several inputs, so name one; `inputs` lists them",
                      chosen.job);
    filename = filename ? filename : json_text(json_array_get(inputs, 0), "filename");
    g_autofree char *path = jobdir_trial_path(chosen.dir, chosen.name, TRIAL_INPUTS, filename);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return refuse(error, OUTCOME_REJECT,
                      "the trial %s of job %s has no input %s, or it is no longer kept", chosen.name,
                      chosen.job, filename);
    json_t *rows = input_rows_read(call->spool->settings, path, error);
    return rows ? json_pack("{ss ss ss so}", "job", chosen.job, "trial", chosen.name, "filename", filename,
                            "rows", rows)
                : NULL;
}

json_t *op_output(Call *call, GError **error)
{
    g_auto(ChosenTrial) chosen = {0};
    if (!choose_trial(call, &chosen, error))
        return NULL;
    g_autofree char *path = jobdir_trial_path(chosen.dir, chosen.name, TRIAL_LOG, NULL);
    g_autoptr(GString) log = read_plain_file(path, TRIAL_LOG, NULL);
    if (!log && json_flag(chosen.story, "pruned"))
        return refuse(error, OUTCOME_REJECT, "what job %s printed is no longer kept", chosen.job);
    g_autofree char *printed = g_utf8_make_valid(log ? log->str : "", log ? (gssize)log->len : 0);
    return json_pack("{ss ss ss sO* ss}", "job", chosen.job, "trial", chosen.name, "status",
                     json_text_or(chosen.trial, "status", "not run"), "error",
                     json_object_get(chosen.trial, "error"), "printed", printed);
}

/* NULL when the job is unknown or has not finished. */
static char *job_file_path(const Call *call, const char *kind, const char *name)
{
    const char *trial = call_text(call, "trial");
    g_autofree char *place = spool_find_job(call->spool, call_text(call, "id"));
    g_autofree char *dir = place ? spool_path(call->spool, place) : NULL;
    g_autofree char *sums = dir ? g_build_filename(dir, JOB_SUMS, NULL) : NULL;
    if (!sums || !file_exists(sums))
        return NULL;
    if (g_str_equal(kind, "record"))
        return g_build_filename(dir, name, NULL);
    if (!trial)
        return NULL;
    if (g_str_equal(kind, "log"))
        return jobdir_trial_path(dir, trial, name, NULL);
    return jobdir_trial_path(dir, trial, g_str_equal(kind, "input") ? TRIAL_INPUTS : TRIAL_OUTPUTS, name);
}

/* Sets Call.file. The result says whether it is a latest report that a failed run has made `stale`. */
json_t *op_file(Call *call, GError **error)
{
    const char *id = call_text(call, "id"), *kind = call_text(call, "kind");
    const char *name = json_text_or(call->arguments, "name", TRIAL_LOG);
    gboolean is_report = g_str_equal(kind, "report");
    g_autofree char *latest = is_report && store_is_id(id) ? store_latest_path(call->spool, id) : NULL;
    g_autofree char *notice = latest ? g_build_filename(latest, STORE_STALE_NOTICE, NULL) : NULL;
    g_autofree char *path = latest ? g_build_filename(latest, name, NULL) : job_file_path(call, kind, name);
    g_autoptr(GString) bytes = read_plain_file(path, name, error);
    /* History keeps a report without its plotly.js. */
    g_autoptr(GString) whole = bytes && is_report ? reports_read_whole(call->spool, path, error) : NULL;
    if (!bytes || (is_report && !whole))
        return NULL;
    call->file =
        whole ? offline_report(call->spool->settings, whole->str, whole->len) : g_steal_pointer(&bytes);
    return json_pack("{sb}", "stale", notice && file_exists(notice));
}
