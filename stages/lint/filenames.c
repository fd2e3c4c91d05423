#include "stages/lint/filenames.h"

#include <string.h>

#include "core/base/text.h"

enum {
    MAX_FILENAME_BYTES = 200
};

static const char *why_not_plain(const char *name)
{
    g_autofree char *printable = text_one_line(name, G_MAXLONG);
    if (strpbrk(name, "/\\"))
        return "it holds a slash or a backslash";
    if (name[0] == '.')
        return "it starts with a dot";
    if (!g_str_equal(printable, name))
        return "it holds a control character";
    if (strpbrk(name, "\"<>"))
        return "it holds a double quote or an angle bracket";
    return strlen(name) > MAX_FILENAME_BYTES ? "it is too long" : NULL;
}

static void check_filename(Job *job, const char *what, const char *name, const char *suffix, GHashTable *seen)
{
    if (!*name)
        return;
    g_autofree char *shown = text_one_line(name, 80);
    const char *fault = why_not_plain(name), *ending = strrchr(name, '.');
    if (fault)
        job_hint(job_reject(job, CODE_BAD_FILENAME, "the %s \"%s\" is not a plain filename: %s", what, shown,
                            fault),
                 "Use a name such as \"%s%s\", with no folder.", what, suffix);
    else if (!ending || g_ascii_strcasecmp(ending, suffix) != 0)
        job_reject(job, CODE_BAD_FILENAME, "the %s \"%s\" must end in %s", what, shown, suffix);
    if (!g_hash_table_add(seen, (gpointer)name))
        job_reject(job, CODE_DUPLICATE_FILENAME, "two %ss are named \"%s\"", what, shown);
}

static gboolean check_count(Job *job, const char *what, guint count, gint64 limit)
{
    if (count > limit)
        job_reject(job, CODE_TOO_MANY_FILES, "the recipe has %u %s, over the limit of %d (limits.%s)", count,
                   what, (int)limit, what);
    return count <= limit;
}

gboolean check_filenames(Job *job, const Recipe *recipe)
{
    gboolean few_inputs = check_count(job, "inputs", recipe->inputs->len, job->settings->limits.inputs);
    gboolean few_outputs = check_count(job, "outputs", recipe->outputs->len, job->settings->limits.outputs);
    if (!few_inputs || !few_outputs)
        return FALSE;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < recipe->inputs->len; i++)
        check_filename(job, "input", ((RecipeInput *)recipe->inputs->pdata[i])->filename, ".parquet", seen);
    g_hash_table_remove_all(seen);
    for (guint i = 0; i < recipe->outputs->len; i++)
        check_filename(job, "output", recipe->outputs->pdata[i], ".html", seen);
    return TRUE;
}

static gboolean includes(GPtrArray *names, const GPtrArray *others)
{
    for (guint i = 0; i < others->len; i++)
        if (!g_ptr_array_find_with_equal_func(names, others->pdata[i], g_str_equal, NULL))
            return FALSE;
    return TRUE;
}

static char *join(const GPtrArray *names)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *shown = text_one_line(names->pdata[i], MAX_FILENAME_BYTES);
        g_string_append_printf(text, "%s%s", i ? ", " : "", shown);
    }
    return g_string_free(text, FALSE);
}

void check_same_outputs(Job *job, const Task *task)
{
    GPtrArray *before = task->current->outputs, *after = task->recipe->outputs;
    if (after->len == 0 || (includes(before, after) && includes(after, before)))
        return;
    g_autofree char *had = join(before), *has = join(after);
    if (task->kind != REQUEST_CANDIDATE) {
        job_hint(job_reject(job, CODE_RESULTS_CHANGED, "the edit's outputs are %s, where version %d has %s",
                            has, task->version, had),
                 "While a finding is open, an edit that changes the results must say why, in "
                 "\"changes_results\".");
        return;
    }
    job_hint(job_reject(job, CODE_OUTPUTS_CHANGED, "the candidate's outputs are %s, where version %d has %s",
                        has, task->version, had),
             "A rewrite keeps the current output filenames. To change them, send an edit.");
}
