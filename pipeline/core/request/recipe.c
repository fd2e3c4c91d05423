#include "core/request/recipe.h"

static void input_free(gpointer data)
{
    RecipeInput *input = data;
    g_free(input->filename);
    g_free(input->sql);
    g_free(input);
}

static char *copy_text(const json_t *json, const char *key)
{
    return g_strdup(json_text_or(json, key, ""));
}

Recipe *recipe_from_json(const json_t *json)
{
    Recipe *recipe = g_new0(Recipe, 1);
    recipe->title = copy_text(json, "title");
    recipe->description = copy_text(json, "description");
    recipe->question = copy_text(json, "question");
    recipe->script = copy_text(json, "script");
    recipe->allow_empty = json_flag(json, "allow_empty");
    json_t *conversation = json_object_get(json, "conversation");
    recipe->conversation = json_is_null(conversation) ? NULL : json_incref(conversation);
    recipe->inputs = g_ptr_array_new_with_free_func(input_free);
    recipe->outputs = g_ptr_array_new_with_free_func(g_free);

    size_t i;
    json_t *item;
    json_array_foreach (json_object_get(json, "inputs"), i, item) {
        RecipeInput *input = g_new(RecipeInput, 1);
        *input = (RecipeInput){copy_text(item, "filename"), copy_text(item, "sql")};
        g_ptr_array_add(recipe->inputs, input);
    }
    json_array_foreach (json_object_get(json, "outputs"), i, item)
        g_ptr_array_add(recipe->outputs, copy_text(item, "filename"));
    return recipe;
}

json_t *recipe_to_json(const Recipe *recipe)
{
    json_t *inputs = json_array(), *outputs = json_array();
    for (guint i = 0; i < recipe->inputs->len; i++) {
        const RecipeInput *input = recipe->inputs->pdata[i];
        json_array_append_new(inputs, json_pack("{ss ss}", "filename", input->filename, "sql", input->sql));
    }
    for (guint i = 0; i < recipe->outputs->len; i++)
        json_array_append_new(outputs, json_pack("{ss}", "filename", recipe->outputs->pdata[i]));
    return json_pack("{ss ss ss sO? so ss so so*}", "title", recipe->title, "description",
                     recipe->description, "question", recipe->question, "conversation", recipe->conversation,
                     "inputs", inputs, "script", recipe->script, "outputs", outputs, "allow_empty",
                     recipe->allow_empty ? json_true() : NULL);
}

void recipe_free(Recipe *recipe)
{
    if (!recipe)
        return;
    g_free(recipe->title);
    g_free(recipe->description);
    g_free(recipe->question);
    g_free(recipe->script);
    json_decref(recipe->conversation);
    g_ptr_array_unref(recipe->inputs);
    g_ptr_array_unref(recipe->outputs);
    g_free(recipe);
}
