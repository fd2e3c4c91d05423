/* The checks of a script. Python's own parser reads it, in the sandbox: see sandbox/python/check.py. */
#include <fcntl.h>
#include <sys/wait.h>

#include "core/base/text.h"
#include "sandbox/sandbox.h"
#include "stages/lint/checks.h"

enum {
    CHECK_SECONDS = 120,
    CHECK_DISK_MB = 1000
};

typedef struct {
    const Job *job;
    json_t *verdict;
} Check;

static gboolean collect(Script *script, int outputs, G_GNUC_UNUSED int cwd)
{
    Check *check = script->owner;
    g_auto(Fd) verdict = openat(outputs, "verdict.json", O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    g_auto(Fd) literals = openat(outputs, "literals.json", O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (script->ending != SCRIPT_SUCCEEDED)
        return TRUE;
    g_autofree char *path = job_path(check->job, JOB_SCRIPT_LITERALS);
    g_autoptr(GError) error = NULL;
    g_autoptr(GMappedFile) text = g_mapped_file_new_from_fd(literals, FALSE, &error);
    if (!text || !file_publish(path, g_mapped_file_get_contents(text), g_mapped_file_get_length(text),
                               PUBLISH_PLAIN, &error))
        die_error(error);
    if (!(check->verdict = json_loadfd(verdict, 0, NULL)))
        die(OUTCOME_RETRY, "cannot read the verdict on the script");
    return TRUE;
}

/* Returns line `number` of the script for a message, counting lines as Python does. */
static char *quote_line(const char *source, int number)
{
    g_autoptr(GString) text = g_string_new(text_without_bom(source));
    g_string_replace(text, "\r\n", "\n", 0);
    g_auto(GStrv) lines = g_strsplit_set(text->str, "\r\n", number + 1);
    return text_one_line(number >= 1 && (guint)number <= g_strv_length(lines) ? lines[number - 1] : "", 200);
}

static void reject_syntax(Job *job, const char *source, const json_t *syntax)
{
    int line = (int)json_count(syntax, "line"), column = (int)json_count(syntax, "column");
    g_autofree char *quoted = quote_line(source, line);
    json_t *note =
        job_reject(job, CODE_SCRIPT_SYNTAX, "the script is not valid Python at line %d, column %d: %s\n%s",
                   line, column, json_text_or(syntax, "message", ""), quoted);
    job_hint(job_locate(note, "script", line, column),
             "Send plain Python, with no Markdown fence or notebook magic.");
}

static json_t *locate(json_t *note, const json_t *problem)
{
    return job_locate(note, "script", (int)json_count(problem, "line"), (int)json_count(problem, "column"));
}

static char *describe_place(const json_t *problem)
{
    return g_strdup_printf("line %d, column %d", (int)json_count(problem, "line"),
                           (int)json_count(problem, "column"));
}

static void reject_unused(Job *job, const json_t *problem)
{
    const char *variable = json_text_or(problem, "name", "");
    gboolean inputs = g_str_equal(variable, "DATA_DIR");
    g_autofree char *place = describe_place(problem);
    g_autofree char *detail = json_count(problem, "line")
                                  ? g_strdup_printf("\nthe path at %s is built without it", place)
                                  : g_strdup("");
    json_t *note = job_reject(job, inputs ? CODE_DATA_DIR_UNUSED : CODE_OUTPUT_DIR_UNUSED,
                              "the script does not use %s, the folder that %s%s", variable,
                              inputs ? "holds its inputs" : "its outputs must go in", detail);
    job_hint(locate(note, problem),
             "Build each path as os.path.join(%s, FILENAME). %s is a predefined string and an environment "
             "variable. Comments do not count.",
             variable, variable);
}

static void reject_unnamed(Job *job, const json_t *problem)
{
    const char *filename = json_text_or(problem, "name", ""), *instead = json_text(problem, "instead");
    g_autofree char *place = describe_place(problem);
    g_autofree char *detail =
        instead ? g_strdup_printf("\nat %s it names \"%s\", which is not an input", place, instead)
                : g_strdup("");
    json_t *note =
        job_reject(job, CODE_INPUT_NOT_NAMED, "the script never names the input \"%s\"%s", filename, detail);
    job_hint(locate(note, problem),
             "Read it, as with pd.read_parquet(os.path.join(DATA_DIR, \"%s\")), or take it out of `inputs`. "
             "Comments and docstrings do not count.",
             filename);
}

static void report(Job *job, const char *source, const json_t *verdict)
{
    if (!verdict || json_flag(verdict, "too_deep"))
        job_hint(
            job_locate(job_reject(job, CODE_SCRIPT_TOO_COMPLEX,
                                  "the script is nested too deeply, or is too large, for Python to compile"),
                       "script", 0, 0),
            "Break long expressions into statements, and leave data to the inputs.");
    if (json_object_get(verdict, "syntax"))
        reject_syntax(job, source, json_object_get(verdict, "syntax"));
    size_t i;
    json_t *problem;
    json_array_foreach (json_object_get(verdict, "unused"), i, problem)
        reject_unused(job, problem);
    json_array_foreach (json_object_get(verdict, "unnamed"), i, problem)
        reject_unnamed(job, problem);
    if (json_object_get(verdict, "cuts"))
        job_write(job, JOB_SCRIPT_CUTS, json_object_get(verdict, "cuts"));
}

void check_script(Job *job, const Recipe *recipe)
{
    if (!*recipe->script)
        return;
    json_auto_t *filenames = json_array();
    for (guint i = 0; i < recipe->inputs->len; i++) {
        const RecipeInput *input = recipe->inputs->pdata[i];
        if (*input->filename)
            json_array_append_new(filenames, json_from_text(input->filename));
    }
    Check check = {.job = job};
    g_autoptr(Script) script = script_new_check(recipe->script, filenames);
    script->collect = collect;
    script->owner = &check;
    g_autoptr(GPtrArray) scripts = g_ptr_array_new();
    g_ptr_array_add(scripts, script);

    /* The checker is ours, and must not trip over tight limits that are meant for scripts. */
    Settings settings = *job->settings;
    settings.sandbox.script_seconds = CHECK_SECONDS;
    settings.sandbox.disk_mb = CHECK_DISK_MB;
    g_autoptr(Sandbox) sandbox = sandbox_new(&settings);
    if (!sandbox_run_for_job(sandbox, scripts, job))
        return;
    json_object_update(job->record, script->about);
    if (script->wait_status == W_EXITCODE(OUTCOME_RETRY, 0))
        job_wait(job, CODE_SANDBOX_INTERRUPTED, "waiting for a working sandbox:\n%s", script->log->str);
    else
        report(job, recipe->script, check.verdict);
    json_decref(check.verdict);
}
