/* Names made from a hash: Altair calls a chart's data and its views after a hash of the data, so 3.0 for 3
 * renames them. Each is numbered by where the chart first mentions it.
 *
 * Sound because these names only tie parts of the chart together, and the data itself is still compared. It
 * stops at the rows, and at any key but "name" and "views". */
#include "report/normal/normal.h"

static void rename_text(json_t *name, json_t *numbers)
{
    const char *text = json_string_value(name);
    if (!text || !g_regex_match_simple("^(data-[0-9a-f]{32}|view_[0-9a-f]{16}(_[0-9]+)*)$", text, 0, 0))
        return;
    /* A page's own strings hold no NUL, so none can equal a new name. */
    if (!json_object_get(numbers, text))
        json_object_set_new(numbers, text,
                            json_sprintf("%.4s %zu%c", text, json_object_size(numbers) + 1, '\0'));
    const json_t *number = json_object_get(numbers, text);
    json_string_setn(name, json_string_value(number), json_string_length(number));
}

static void rename_below(json_t *value, gboolean is_name, json_t *numbers)
{
    size_t i;
    const char *key;
    json_t *child;
    if (is_name)
        rename_text(value, numbers);
    json_array_foreach (value, i, child)
        rename_below(child, is_name, numbers);
    json_object_foreach (value, key, child)
        if (!word_in(key, "datasets values"))
            rename_below(child, word_in(key, "name views"), numbers);
}

void normal_hashed_names(json_t *vega)
{
    g_autoptr(json_t) numbers = json_object();
    rename_below(vega, FALSE, numbers);
    json_t *datasets = json_object_get(vega, "datasets"), *number;
    const char *name;
    json_object_foreach (numbers, name, number) {
        json_t *rows = json_object_get(datasets, name);
        if (rows && !json_object_get(datasets, json_string_value(number))) {
            json_object_set(datasets, json_string_value(number), rows);
            json_object_del(datasets, name);
        }
    }
}
