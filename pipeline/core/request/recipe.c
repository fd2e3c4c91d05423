#include "core/request/recipe.h"

#include "core/request/parameters.h"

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

static json_t *unless_empty(const json_t *json, const char *key)
{
    json_t *value = json_object_get(json, key);
    gboolean is_empty = json_is_array(value)    ? !json_array_size(value)
                        : json_is_object(value) ? !json_object_size(value)
                                                : json_is_null(value);
    return is_empty ? NULL : json_incref(value);
}

static void read_properties(Recipe *recipe, const json_t *json)
{
    const char *schedule = json_text(json, "schedule");
    recipe->name = g_strdup(json_text(json, "name"));
    recipe->schedule = g_strcmp0(schedule, "daily") == 0 ? NULL : g_strdup(schedule);
    recipe->timezone = g_strdup(json_text(json, "timezone"));
    recipe->tags = unless_empty(json, "tags");
    recipe->thresholds = unless_empty(json, "thresholds");
    recipe->parameters = unless_empty(json, "parameters");
    recipe->values = parameters_defaults(recipe->parameters);
}

static json_t *with_properties(const Recipe *recipe, json_t *json)
{
    json_put_text(json, "name", recipe->name);
    json_put(json, "tags", recipe->tags);
    json_put_text(json, "schedule", recipe->schedule);
    json_put(json, "thresholds", recipe->thresholds);
    json_put_text(json, "timezone", recipe->timezone);
    json_put(json, "parameters", recipe->parameters);
    return json;
}

static json_t *copy_list(const json_t *json, const char *key)
{
    json_t *list = json_object_get(json, key);
    return json_is_array(list) ? json_incref(list) : NULL;
}

Recipe *recipe_from_json(const json_t *json)
{
    Recipe *recipe = g_new0(Recipe, 1);
    recipe->title = copy_text(json, "title");
    recipe->description = copy_text(json, "description");
    recipe->question = copy_text(json, "question");
    recipe->script = copy_text(json, "script");
    recipe->allow_empty = json_flag(json, "allow_empty");
    read_properties(recipe, json);
    json_t *conversation = json_object_get(json, "conversation");
    recipe->conversation = json_is_null(conversation) ? NULL : json_incref(conversation);
    recipe->checks = copy_list(json, "checks");
    recipe->assumptions = copy_list(json, "assumptions");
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
    json_t *json = json_pack("{ss ss ss sO? so ss so so*}", "title", recipe->title, "description",
                             recipe->description, "question", recipe->question, "conversation",
                             recipe->conversation, "inputs", inputs, "script", recipe->script, "outputs",
                             outputs, "allow_empty", recipe->allow_empty ? json_true() : NULL);
    json_put(json, "checks", recipe->checks);
    json_put(json, "assumptions", recipe->assumptions);
    return with_properties(recipe, json);
}

char *recipe_plain_code(const char *code)
{
    GString *text = g_string_new(code);
    g_string_replace(text, "\r\n", "\n", 0);
    return g_strchomp(g_string_free(text, FALSE));
}

void recipe_free(Recipe *recipe)
{
    if (!recipe)
        return;
    g_free(recipe->title);
    g_free(recipe->name);
    g_free(recipe->schedule);
    g_free(recipe->timezone);
    json_decref(recipe->tags);
    json_decref(recipe->thresholds);
    json_decref(recipe->parameters);
    json_decref(recipe->values);
    g_free(recipe->description);
    g_free(recipe->question);
    g_free(recipe->script);
    json_decref(recipe->conversation);
    json_decref(recipe->checks);
    json_decref(recipe->assumptions);
    g_ptr_array_unref(recipe->inputs);
    g_ptr_array_unref(recipe->outputs);
    g_free(recipe);
}
