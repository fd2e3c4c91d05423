#include "core/job/plan_format1.h"

static const struct {
    const char *name;
    TrialRole role;
    gboolean must_run;
    const char *expected;
} TRIALS[] = {
    {"run", ROLE_TARGET, TRUE, NULL},
    {"original", ROLE_ORIGINAL, TRUE, "reference"},
    {"altered", ROLE_ALTERED, FALSE, NULL},
    {"empty", ROLE_EMPTY, FALSE, NULL},
    {"sample", ROLE_COMPARED, TRUE, "sample-reference"},
    {"target", ROLE_TARGET, TRUE, NULL},
};

TrialRole plan_format1_role(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(TRIALS); i++)
        if (g_strcmp0(name, TRIALS[i].name) == 0)
            return TRIALS[i].role;
    return ROLE_COMPARED;
}

void plan_format1_add_checks(Plan *plan, const char *cut)
{
    for (size_t i = 0; i < G_N_ELEMENTS(TRIALS); i++) {
        const Trial *actual = plan_trial(plan, TRIALS[i].name),
                    *expected = plan_trial(plan, TRIALS[i].expected);
        if (actual && TRIALS[i].must_run)
            plan_add_check(plan, CHECK_RUNS, actual, actual->role == ROLE_COMPARED ? expected : NULL);
        if (actual && expected)
            plan_add_check(plan, CHECK_AGREES, actual, expected);
    }
    Trial *uncut = plan_trial(plan, "uncut");
    if (!uncut)
        return;
    uncut->cut = g_strdup(cut ? cut : "a limit");
    plan_add_check(plan, CHECK_UNCUT, plan_trial(plan, plan->result), uncut);
}
