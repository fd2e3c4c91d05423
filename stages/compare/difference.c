#include "stages/compare/difference.h"

static gboolean has_output(const Recipe *recipe, const char *output)
{
    return g_ptr_array_find_with_equal_func(recipe->outputs, output, g_str_equal, NULL);
}

/* Adds a change for each output of `recipe` that `other` does not have. */
static void list_unshared_outputs(json_t *changes, const Recipe *recipe, const Recipe *other,
                                  const char *verb)
{
    for (guint i = 0; i < recipe->outputs->len; i++) {
        const char *output = recipe->outputs->pdata[i];
        if (has_output(other, output))
            continue;
        g_autofree char *message = g_strdup_printf("the edit %s %s", verb, output);
        json_t *change = code_note(CODE_PART_DIFFERS, AS_REASON, message);
        json_put_text(change, "output", output);
        json_array_append_new(changes, change);
    }
}

/* Each change has the form of a reason. */
static json_t *list_changes(const Trials *trials, const PlanCheck *check)
{
    const Recipe *recipe = trials->task->recipe, *current = trials->task->current;
    json_t *changes = json_array();
    list_unshared_outputs(changes, recipe, current, "adds");
    list_unshared_outputs(changes, current, recipe, "drops");
    for (guint i = 0; i < recipe->outputs->len; i++) {
        const char *output = recipe->outputs->pdata[i];
        if (!has_output(current, output))
            continue;
        g_autoptr(Verdict) verdict = trials_verdict(trials, check->expected, check->actual, output);
        if (!verdict->differences->len)
            continue;
        g_autoptr(Explanation) explanation = trials_explain(trials, verdict, output);
        g_autofree char *message = g_strdup_printf("the edit changes %s%s", output, explanation->lines);
        json_t *change = code_note(explanation->code, AS_REASON, message);
        explanation_attach(explanation, output, change);
        json_object_del(change, "hint");
        json_array_append_new(changes, change);
    }
    return changes;
}

static void show_difference(const Trials *trials, const PlanCheck *check)
{
    const TrialResult *current = trials_result(trials, check->expected);
    json_auto_t *changes = current->status == TRIAL_PASSED ? list_changes(trials, check) : NULL;
    json_t *difference = json_pack("{ss ss}", "reports",
                                   !changes                   ? "not_compared"
                                   : json_array_size(changes) ? "different"
                                                              : "same",
                                   "on", check->actual->data);
    json_put(difference, "changes", changes);
    json_put_text(difference, "why", changes ? NULL : current->error);
    json_object_set_new(trials->job->reply, "difference", difference);
}

void report_difference(const Trials *trials)
{
    for (guint i = 0; i < trials->plan->checks->len; i++)
        if (plan_check(trials->plan, i)->kind == CHECK_SHOWS)
            show_difference(trials, plan_check(trials->plan, i));
}
