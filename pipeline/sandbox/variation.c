#include "sandbox/variation.h"

const char *const *variation_ways(RerunKind kind)
{
    static const char *const WAYS[RERUN_KINDS][4] = {
        [RERUN_REPEATED] = {"again"},    [RERUN_REORDERED] = {"like-inputs", "like-page", "against-page"},
        [RERUN_NUDGED] = {"up", "down"}, [RERUN_RESEEDED] = {"reseeded"},
        [RERUN_SCALED] = {"scaled"},
    };
    return WAYS[kind];
}

void variation_of_numbers(Script *script, const char *way, const Recipe *recipe)
{
    json_t *queries = json_object();
    for (guint i = 0; i < recipe->inputs->len; i++) {
        const RecipeInput *input = recipe->inputs->pdata[i];
        json_put_text(queries, input->filename, input->sql);
    }
    json_object_set_new(script->task, "variation", json_pack("{ss so}", "way", way, "sql", queries));
}

/* Shows the jail a file of the candidate's trial, under a name that no input can have. */
static void add_guide(Script *script, const char *guide, const char *part, const char *filename,
                      const char *folder)
{
    g_autofree char *name = g_strconcat(".", filename, NULL);
    g_autofree char *from = g_build_filename(guide, part, filename, NULL);
    char *to = g_build_filename(folder, VARIATION_GUIDES, name, NULL);
    job_link(from, to);
    g_ptr_array_add(script->inputs, to);
}

void variation_reorder(Script *script, const char *way, const Trial *trial, const Recipe *candidate,
                       const char *guide, const char *folder)
{
    json_t *sort_keys = json_object();
    for (guint i = 0; i < trial->inputs->len; i++) {
        const PlanInput *input = trial->inputs->pdata[i];
        json_object_set(sort_keys, input->filename, input->sort_keys);
    }
    for (guint i = 0; i < candidate->inputs->len; i++)
        add_guide(script, guide, TRIAL_INPUTS, ((const RecipeInput *)candidate->inputs->pdata[i])->filename,
                  folder);
    for (guint i = 0; i < candidate->outputs->len; i++)
        add_guide(script, guide, TRIAL_OUTPUTS, candidate->outputs->pdata[i], folder);
    json_object_set_new(script->task, "variation",
                        json_pack("{ss so sO}", "way", way, "sort_keys", sort_keys, "script",
                                  json_object_get(script->task, "script")));
}
