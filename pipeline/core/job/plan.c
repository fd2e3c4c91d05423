#include "core/job/plan.h"

#include "core/job/choice.h"
#include "core/job/plan_format1.h"

static const char *const ROLE_NAMES[TRIAL_ROLES] = {"original", "altered",  "empty",
                                                    "target",   "compared", "reference"};
static const char *const CHECK_NAMES[CHECK_KINDS] = {"runs", "agrees", "shows", "uncut"};

static void input_free(gpointer data)
{
    PlanInput *input = data;
    g_free(input->filename);
    g_free(input->sql);
    json_decref(input->sort_keys);
    g_free(input);
}

static void trial_free(gpointer data)
{
    Trial *trial = data;
    g_free(trial->name);
    g_free(trial->data);
    g_free(trial->cut);
    g_free(trial->timezone);
    g_free(trial->database);
    json_decref(trial->parameters);
    json_decref(trial->lifted);
    g_ptr_array_unref(trial->inputs);
    g_free(trial);
}

Plan *plan_new(void)
{
    Plan *plan = g_new(Plan, 1);
    *plan = (Plan){.trials = g_ptr_array_new_with_free_func(trial_free),
                   .checks = g_array_new(FALSE, FALSE, sizeof(PlanCheck)),
                   .relations = json_array(),
                   .elsewhere = json_object()};
    return plan;
}

void plan_free(Plan *plan)
{
    g_ptr_array_unref(plan->trials);
    g_array_unref(plan->checks);
    g_free(plan->result);
    json_decref(plan->relations);
    json_decref(plan->elsewhere);
    g_free(plan->no_sample);
    g_free(plan->casts);
    g_free(plan);
}

Trial *plan_add_trial(Plan *plan, const char *name, TrialRole role, const char *data)
{
    Trial *trial = g_new(Trial, 1);
    *trial = (Trial){.name = g_strdup(name),
                     .role = role,
                     .rows = role == ROLE_ALTERED ? ROWS_ALTERED
                             : role == ROLE_EMPTY ? ROWS_NONE
                                                  : ROWS_AS_SENT,
                     .data = g_strdup(data),
                     .share = 1,
                     .inputs = g_ptr_array_new_with_free_func(input_free)};
    g_ptr_array_add(plan->trials, trial);
    return trial;
}

PlanInput *trial_add_input(Trial *trial, const char *filename, const char *sql)
{
    PlanInput *input = g_new(PlanInput, 1);
    *input = (PlanInput){.filename = g_strdup(filename), .sql = g_strdup(sql), .estimate = -1};
    g_ptr_array_add(trial->inputs, input);
    return input;
}

json_t *plan_locks(const Plan *plan, const char *database)
{
    return database ? json_object_get(plan->elsewhere, database) : plan->relations;
}

Trial *plan_trial(const Plan *plan, const char *name)
{
    for (guint i = 0; i < plan->trials->len; i++) {
        Trial *trial = plan->trials->pdata[i];
        if (g_strcmp0(trial->name, name) == 0)
            return trial;
    }
    return NULL;
}

Trial *plan_first_in_role(const Plan *plan, TrialRole role)
{
    for (guint i = 0; i < plan->trials->len; i++) {
        Trial *trial = plan->trials->pdata[i];
        if (trial->role == role)
            return trial;
    }
    return NULL;
}

PlanCheck *plan_add_check(Plan *plan, CheckKind kind, const Trial *actual, const Trial *expected)
{
    PlanCheck check = {.kind = kind, .actual = actual, .expected = expected};
    g_array_append_val(plan->checks, check);
    return &g_array_index(plan->checks, PlanCheck, plan->checks->len - 1);
}

const PlanCheck *plan_target_check(const Plan *plan)
{
    for (guint i = 0; i < plan->checks->len; i++)
        if (plan_check(plan, i)->on_target)
            return plan_check(plan, i);
    return NULL;
}

const Trial *plan_expected_of(const Plan *plan, const Trial *actual)
{
    for (guint i = 0; i < plan->checks->len; i++)
        if (plan_check(plan, i)->kind == CHECK_AGREES && plan_check(plan, i)->actual == actual)
            return plan_check(plan, i)->expected;
    return NULL;
}

static void read_trial(Plan *plan, const json_t *json)
{
    const char *name = json_text(json, "name");
    TrialRole role = json_text(json, "role") ? json_choice(json, "role", ROLE_NAMES, TRIAL_ROLES)
                                             : plan_format1_role(name);
    Trial *trial = plan_add_trial(plan, name, role, json_text(json, "data"));
    trial->runs_current = g_strcmp0(json_text(json, "recipe"), "current") == 0;
    trial->total_rows = json_count(json, "total_rows");
    trial->share = json_object_get(json, "share") ? json_double(json, "share") : 1;
    trial->large = json_flag(json, "large");
    trial->optional = json_flag(json, "optional");
    trial->screened = json_flag(json, "screened");
    trial->cut = g_strdup(json_text(json, "cut"));
    trial->timezone = g_strdup(json_text(json, "timezone"));
    trial->database = g_strdup(json_text(json, "database"));
    trial->parameters = json_incref(json_object_get(json, "parameters"));
    trial->lifted = json_incref(json_object_get(json, "lifted"));
    size_t i;
    json_t *item;
    json_array_foreach (json_object_get(json, "inputs"), i, item) {
        PlanInput *input = trial_add_input(trial, json_text(item, "filename"), json_text(item, "sql"));
        input->estimate = json_object_get(item, "estimate") ? json_count(item, "estimate") : -1;
        input->sort_keys = json_incref(json_object_get(item, "sort_keys"));
    }
}

static void read_check(Plan *plan, const json_t *json)
{
    PlanCheck *check = plan_add_check(plan, json_choice(json, "kind", CHECK_NAMES, CHECK_KINDS),
                                      plan_trial(plan, json_text(json, "actual")),
                                      plan_trial(plan, json_text(json, "expected")));
    check->on_target = json_flag(json, "on_target");
    check->if_expected_runs = json_flag(json, "if_expected_runs");
    check->unlike = plan_trial(plan, json_text(json, "unlike"));
    check->sample = plan_trial(plan, json_text(json, "sample"));
    check->sample_uncut = plan_trial(plan, json_text(json, "sample_uncut"));
}

Plan *plan_load(const Job *job)
{
    json_auto_t *json = job_read(job, JOB_PLAN);
    Plan *plan = plan_new();
    plan->result = g_strdup(json_text(json, "result"));
    plan->no_sample = g_strdup(json_text(json, "no_sample"));
    plan->casts = g_strdup(json_text(json, "casts"));
    plan->screening = json_flag(json, "screening");
    json_array_extend(plan->relations, json_object_get(json, "relations"));
    json_object_update(plan->elsewhere, json_object_get(json, "elsewhere"));
    size_t i;
    json_t *trial, *check, *checks = json_object_get(json, "checks");
    json_array_foreach (json_object_get(json, "trials"), i, trial)
        read_trial(plan, trial);
    json_array_foreach (checks, i, check)
        read_check(plan, check);
    if (!checks)
        plan_format1_add_checks(plan, json_text(json, "cut"));
    return plan;
}

static json_t *integer_unless(gint64 value, gint64 absent)
{
    return value == absent ? NULL : json_integer(value);
}

static json_t *true_or_nothing(gboolean flag)
{
    return flag ? json_true() : NULL;
}

static json_t *trial_to_json(const Trial *trial)
{
    json_t *inputs = json_array();
    for (guint i = 0; i < trial->inputs->len; i++) {
        const PlanInput *input = trial->inputs->pdata[i];
        json_array_append_new(inputs, json_pack("{ss ss so* sO*}", "filename", input->filename, "sql",
                                                input->sql, "estimate", integer_unless(input->estimate, -1),
                                                "sort_keys", input->sort_keys));
    }
    return json_pack("{ss ss ss ss so* so* so* so* so* ss* sO* ss* ss* sO* so}", "name", trial->name,
                     "recipe", trial->runs_current ? "current" : "new", "role", ROLE_NAMES[trial->role],
                     "data", trial->data, "total_rows", integer_unless(trial->total_rows, 0), "share",
                     trial->share < 1 ? json_real(trial->share) : NULL, "large",
                     true_or_nothing(trial->large), "optional", true_or_nothing(trial->optional), "screened",
                     true_or_nothing(trial->screened), "cut", trial->cut, "lifted", trial->lifted, "timezone",
                     trial->timezone, "database", trial->database, "parameters", trial->parameters, "inputs",
                     inputs);
}

static const char *name_of(const Trial *trial)
{
    return trial ? trial->name : NULL;
}

static json_t *check_to_json(const PlanCheck *check)
{
    return json_pack("{ss ss ss* so* ss* ss* so* ss*}", "kind", CHECK_NAMES[check->kind], "actual",
                     check->actual->name, "expected", name_of(check->expected), "on_target",
                     true_or_nothing(check->on_target), "sample", name_of(check->sample), "sample_uncut",
                     name_of(check->sample_uncut), "if_expected_runs",
                     true_or_nothing(check->if_expected_runs), "unlike", name_of(check->unlike));
}

void plan_publish(const Job *job, const Plan *plan)
{
    json_t *trials = json_array(), *checks = json_array();
    for (guint i = 0; i < plan->trials->len; i++)
        json_array_append_new(trials, trial_to_json(plan->trials->pdata[i]));
    for (guint i = 0; i < plan->checks->len; i++)
        json_array_append_new(checks, check_to_json(plan_check(plan, i)));
    json_auto_t *json = json_pack("{ss so* sO ss* ss* so so}", "result", plan->result, "screening",
                                  true_or_nothing(plan->screening), "relations", plan->relations, "no_sample",
                                  plan->no_sample, "casts", plan->casts, "trials", trials, "checks", checks);
    json_put(json, "elsewhere", json_object_size(plan->elsewhere) ? plan->elsewhere : NULL);
    job_write(job, JOB_PLAN, json);
}
