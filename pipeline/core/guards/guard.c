#include "core/guards/guard.h"

#include "core/guards/assumption.h"

GArray *recipe_guards(const Recipe *recipe)
{
    GArray *guards = g_array_new(FALSE, FALSE, sizeof(RecipeGuard));
    for (guint i = 0; i < json_array_size(recipe->checks); i++) {
        const json_t *check = json_array_get(recipe->checks, i);
        RecipeGuard guard = {CODE_CHECK_FAILED, "checks", i,
                             json_text_or(check, "message", "it must select no row"),
                             .sql = json_text_or(check, "sql", "")};
        g_array_append_val(guards, guard);
    }
    for (guint i = 0; i < json_array_size(recipe->assumptions); i++) {
        Assumption assumption = assumption_read(json_array_get(recipe->assumptions, i));
        RecipeGuard guard = {CODE_ASSUMPTION_BROKEN,
                             "assumptions",
                             i,
                             assumption.message,
                             assumption.guard ? assumption.guard : "",
                             assumption.hint,
                             assumption.table,
                             assumption.condition};
        g_array_append_val(guards, guard);
    }
    return guards;
}
