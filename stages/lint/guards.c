#include "stages/lint/guards.h"

#include "core/guards/guard.h"
#include "core/guards/source.h"
#include "postgres/sql/placeholders.h"
#include "postgres/sql/query.h"

enum {
    MAX_GUARDS = 100
};

static gboolean same_queries(const Recipe *one, const Recipe *other)
{
    for (guint i = 0; i < one->inputs->len && i < other->inputs->len; i++) {
        g_autofree char *first = recipe_plain_code(((const RecipeInput *)one->inputs->pdata[i])->sql);
        g_autofree char *second = recipe_plain_code(((const RecipeInput *)other->inputs->pdata[i])->sql);
        if (!g_str_equal(first, second))
            return FALSE;
    }
    return one->inputs->len == other->inputs->len;
}

static void compare_with_source(Job *job, Task *task, json_t *stored)
{
    g_autoptr(GError) error = NULL;
    json_auto_t *source = assumptions_source(job->spool, stored, &error);
    if (!source)
        die_error(error);
    if (source == stored)
        return;
    recipe_free(task->current);
    task->current = recipe_from_json(source);
    task->compared_with = (int)json_count(source, "version");
    json_put(job->reply, "compared_with", json_object_get(source, "version"));
}

void inherit_guards(Job *job, Task *task, json_t *stored)
{
    Recipe *recipe = task->recipe;
    if (job->kind == REQUEST_CANDIDATE) {
        g_clear_pointer(&recipe->assumptions, json_decref);
        compare_with_source(job, task, stored);
    } else if (!recipe->assumptions && same_queries(recipe, task->current)) {
        recipe->assumptions = json_incref(task->current->assumptions);
    }
}

void check_guards(Job *job, const Recipe *recipe)
{
    g_autoptr(GArray) guards = recipe_guards(recipe);
    if (guards->len > MAX_GUARDS) {
        job_reject(job, CODE_WRONG_TYPE,
                   "\"checks\" and \"assumptions\" may have %d entries together, but have %u", MAX_GUARDS,
                   guards->len);
        return;
    }
    for (guint i = 0; i < guards->len; i++) {
        const RecipeGuard *guard = &g_array_index(guards, RecipeGuard, i);
        g_autofree char *sql = placeholders_fill(guard->sql, recipe->parameters, NULL, NULL);
        g_autoptr(SqlQuery) query = sql_parse(sql);
        g_autofree char *source = g_strdup_printf("%s[%u]", guard->key, guard->index);
        for (guint j = 0; *guard->sql && j < query->problems->len; j++) {
            const SqlProblem *problem = &g_array_index(query->problems, SqlProblem, j);
            json_t *reason = job_reject(job, problem->code, "the query of %s: %s", source, problem->message);
            json_put_text(job_locate(reason, source, problem->line, problem->column), "hint", problem->hint);
        }
    }
}
