#include "stages/lint/shape.h"

#include <string.h>
#include <sys/stat.h>

#include "core/base/text.h"

typedef enum {
    ANY,
    TEXT,
    SHORT_TEXT, /* limited in length, because it goes into the ledger */
    FLAG,
    VERSION,
    TABLE_MAP,
    OBJECT, /* its keys are those of `members`, or any if that is NULL */
    LIST,   /* of objects, each checked as for OBJECT */
} Type;

typedef struct Key {
    const char *name;
    Type type;
    gboolean required;
    const struct Key *members;
} Key;

static const Key INPUT_KEYS[] = {{"filename", TEXT, TRUE, NULL}, {"sql", TEXT, TRUE, NULL}, {0}};
static const Key OUTPUT_KEYS[] = {{"filename", TEXT, TRUE, NULL}, {0}};
static const Key CHECK_KEYS[] = {{"sql", TEXT, TRUE, NULL}, {"message", SHORT_TEXT, FALSE, NULL}, {0}};
static const Key ASSUMPTION_KEYS[] = {{"message", TEXT, TRUE, NULL},
                                      {"guard", TEXT, TRUE, NULL},
                                      {"table", TEXT, FALSE, NULL},
                                      {"condition", TEXT, FALSE, NULL},
                                      {"hint", TEXT, FALSE, NULL},
                                      {"change", TEXT, FALSE, NULL},
                                      {"among", TEXT, FALSE, NULL},
                                      {"rows", ANY, FALSE, NULL},
                                      {"output", TEXT, FALSE, NULL},
                                      {"result", TEXT, FALSE, NULL},
                                      {"differences", ANY, FALSE, NULL},
                                      {"trials", ANY, FALSE, NULL},
                                      {0}};
static const Key THRESHOLD_KEYS[] = {{"moved_ratio", ANY, FALSE, NULL},
                                     {"slow_query_seconds", ANY, FALSE, NULL},
                                     {"slow_script_seconds", ANY, FALSE, NULL},
                                     {0}};
static const Key OPTIMIZATION_KEYS[] = {{"dataset", TEXT, FALSE, NULL},
                                        {"finding", TEXT, FALSE, NULL},
                                        {"target", TABLE_MAP, FALSE, NULL},
                                        {"note", TEXT, FALSE, NULL},
                                        {0}};
static const Key RUN_KEYS[] = {{"analysis", TEXT, TRUE, NULL},      {"dataset", TEXT, FALSE, NULL},
                               {"parameters", OBJECT, FALSE, NULL}, {"version", VERSION, FALSE, NULL},
                               {"tables", TABLE_MAP, FALSE, NULL},  {"author", SHORT_TEXT, FALSE, NULL},
                               {"reason", SHORT_TEXT, FALSE, NULL}, {0}};
static const Key RECIPE_KEYS[] = {
    {"title", TEXT, TRUE, NULL},
    {"description", TEXT, FALSE, NULL},
    {"question", TEXT, FALSE, NULL},
    {"conversation", ANY, FALSE, NULL},
    {"inputs", LIST, TRUE, INPUT_KEYS},
    {"script", TEXT, TRUE, NULL},
    {"outputs", LIST, TRUE, OUTPUT_KEYS},
    {"tables", TABLE_MAP, FALSE, NULL},
    {"allow_empty", FLAG, FALSE, NULL},
    {"name", TEXT, FALSE, NULL},
    {"tags", ANY, FALSE, NULL},
    {"schedule", TEXT, FALSE, NULL},
    {"thresholds", OBJECT, FALSE, THRESHOLD_KEYS},
    {"timezone", TEXT, FALSE, NULL},
    {"parameters", OBJECT, FALSE, NULL},
    {"checks", LIST, FALSE, CHECK_KEYS},
    {"assumptions", LIST, FALSE, ASSUMPTION_KEYS},
    {"author", SHORT_TEXT, FALSE, NULL},
    {"reason", SHORT_TEXT, FALSE, NULL},
    {"replaces", TEXT, FALSE, NULL},
    {"changes_results", SHORT_TEXT, FALSE, NULL},
    {"base_version", VERSION, FALSE, NULL},
    {"dry_run", FLAG, FALSE, NULL},
    {"optimization", OBJECT, FALSE, OPTIMIZATION_KEYS},
    /* Keys that only a stored version has. They are allowed so that one can be sent back unchanged. */
    {"version", VERSION, FALSE, NULL},
    {"id", ANY, FALSE, NULL},
    {"created_at", ANY, FALSE, NULL},
    {"updated_at", ANY, FALSE, NULL},
    {"optimization_note", ANY, FALSE, NULL},
    {0},
};

enum {
    /* Past this many, further faults of shape teach the sender nothing. */
    MAX_REASONS = 100,
    MAX_TABLES = 200,
    MAX_SHORT_TEXT = 2000,
};

static const char *const EXPECTED[] = {
    [TEXT] = "text",
    [SHORT_TEXT] = "text of at most 2,000 characters",
    [FLAG] = "true or false",
    [VERSION] = "a whole number from 1",
    [TABLE_MAP] = "an object from table to table, such as {\"videos\": \"videos_ca\"}",
    [OBJECT] = "an object",
    [LIST] = "a list of objects",
};

static gboolean is_table_map(json_t *value)
{
    const char *table;
    json_t *replacement;
    json_object_foreach (value, table, replacement)
        if (!*table || json_string_length(replacement) == 0)
            return FALSE;
    return json_is_object(value) && json_object_size(value) <= MAX_TABLES;
}

static gboolean has_type(json_t *value, Type type)
{
    double number = json_number_value(value);
    switch (type) {
    case TEXT:
        return json_is_string(value);
    case SHORT_TEXT:
        return json_is_string(value) && g_utf8_strlen(json_string_value(value), -1) <= MAX_SHORT_TEXT;
    case FLAG:
        return json_is_boolean(value);
    case VERSION:
        return number >= 1 && number < G_MAXINT && number == (int)number;
    case TABLE_MAP:
        return is_table_map(value);
    case OBJECT:
        return json_is_object(value);
    case LIST:
        return json_is_array(value);
    default:
        return TRUE;
    }
}

static gboolean is_blank(const json_t *value)
{
    const char *text = json_string_value(value);
    return text ? !text[strspn(text, " \t\r\n")] : json_is_array(value) && json_array_size(value) == 0;
}

static gboolean has_said_enough(const Job *job)
{
    return json_array_size(job->reasons) >= MAX_REASONS;
}

static void reject_type(Job *job, const char *path, Type type, const json_t *value)
{
    g_autofree char *json = json_line(value), *shown = text_one_line(json, 60);
    if (!has_said_enough(job))
        job_reject(job, CODE_WRONG_TYPE, "\"%s\" must be %s, but is %s", path, EXPECTED[type], shown);
}

static void check_unknown_keys(Job *job, json_t *object, const Key *keys, const char *within)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    for (const Key *key = keys; key->name; key++)
        g_ptr_array_add(names, (gpointer)key->name);
    const char *const *known = (const char *const *)names->pdata, *name;
    json_t *value;
    json_object_foreach (object, name, value) {
        if (g_strv_contains(known, name) || has_said_enough(job))
            continue;
        g_autofree char *shown = text_one_line(name, 60);
        json_t *reason =
            job_reject(job, CODE_UNKNOWN_KEY, "unknown key \"%s%s\"; the nearest valid one is \"%s\"", within,
                       shown, text_nearest(shown, known));
        g_autofree char *all = g_strjoinv(", ", (char **)known);
        job_hint(reason, "The keys here are: %s.", all);
    }
}

static void check_object(Job *job, json_t *object, const Key *keys, const char *within);

static void check_members(Job *job, json_t *value, const Key *key, const char *path)
{
    if (key->type == OBJECT) {
        g_autofree char *within = g_strconcat(path, ".", NULL);
        check_object(job, value, key->members, within);
    }
    size_t i;
    json_t *item;
    json_array_foreach (value, i, item) {
        g_autofree char *item_path = g_strdup_printf("%s[%zu]", path, i);
        g_autofree char *within = g_strconcat(item_path, ".", NULL);
        if (json_is_object(item))
            check_object(job, item, key->members, within);
        else
            reject_type(job, item_path, OBJECT, item);
    }
}

static void check_object(Job *job, json_t *object, const Key *keys, const char *within)
{
    check_unknown_keys(job, object, keys, within);
    for (const Key *key = keys; key->name; key++) {
        g_autofree char *path = g_strconcat(within, key->name, NULL);
        json_t *value = json_object_get(object, key->name);
        gboolean absent = !value || json_is_null(value);
        if (!absent && !has_type(value, key->type)) {
            reject_type(job, path, key->type, value);
            json_object_del(object, key->name);
        } else if (absent || (key->required && is_blank(value))) {
            if (key->required && !has_said_enough(job))
                job_reject(job, CODE_MISSING_KEY, "\"%s\" is %s", path, absent ? "missing" : "empty");
            json_object_del(object, key->name);
        } else if (key->members) {
            check_members(job, value, key, path);
        }
    }
}

static const char *advise(const char *text, size_t size, const json_error_t *problem)
{
    if (!g_utf8_validate_len(text, size, NULL))
        return "It is not UTF-8 text. Save it as UTF-8, rather than UTF-16 or a code page.";
    switch (json_error_code(problem)) {
    case json_error_premature_end_of_input:
        return "It ends too soon. Write the whole file under a name that starts with a dot, then rename it.";
    case json_error_null_character:
        return "Remove the \\u0000: no text in a request may hold a NUL.";
    case json_error_duplicate_key:
        return "Give each key once.";
    default:
        return "Send the object alone, as strict JSON: no code fence, comment or trailing comma, and \\n for "
               "a "
               "line break inside a string.";
    }
}

static json_t *parse(Job *job, const char *text, size_t size)
{
    json_error_t problem;
    json_t *request = request_parse(text, size, &problem);
    if (request)
        return request;
    json_t *reason =
        job_reject(job, CODE_INVALID_JSON, "the request is not valid JSON: line %d, column %d: %s",
                   MAX(problem.line, 1), MAX(problem.column, 1), size ? problem.text : "it is empty");
    job_locate(reason, "request", MAX(problem.line, 1), MAX(problem.column, 1));
    job_hint(reason, "%s", advise(text, size, &problem));
    return NULL;
}

static json_t *load(Job *job)
{
    const json_t *refusal = json_object_get(job->envelope, "refusal");
    if (refusal) {
        job_hint(job_reject(job, code_named(json_text(refusal, "code")), "%s", json_text(refusal, "message")),
                 "%s", json_text(refusal, "hint"));
        return NULL;
    }
    g_autofree char *path = job_path(job, JOB_REQUEST), *text = NULL;
    struct stat status;
    if (stat(path, &status) == 0 && status.st_size > megabytes(job->settings->limits.request_mb)) {
        job_hint(job_reject(job, CODE_REQUEST_TOO_LARGE,
                            "the request is over the limit of %d MB (limits.request_mb)",
                            (int)job->settings->limits.request_mb),
                 "A recipe holds code, never data: let its queries fetch the data.");
        return NULL;
    }
    g_autoptr(GError) error = NULL;
    gsize size;
    if (!g_file_get_contents(path, &text, &size, &error))
        die_error(error);
    return parse(job, text, size);
}

static gboolean check_folder(Job *job, const json_t *request)
{
    RequestKind kind = request_kind_of(request);
    /* A run with its "analysis" misspelt is still meant for this folder. */
    gboolean has_code = json_object_get(request, "script") || json_object_get(request, "inputs");
    if (kind == job->kind || (job->kind == REQUEST_RUN && kind == REQUEST_RECIPE && !has_code))
        return TRUE;
    json_t *reason =
        job_reject(job, CODE_WRONG_FOLDER, "this is a %s, which belongs in incoming/%s/, not incoming/%s/",
                   request_kind_name(kind), request_kind_folder(kind), request_kind_folder(job->kind));
    if (job->kind == REQUEST_CANDIDATE && kind == REQUEST_RECIPE)
        job_hint(
            reason,
            "To have it checked as a rewrite, give it \"replaces\" and \"optimization\" (which may be {}).");
    return FALSE;
}

json_t *read_request(Job *job)
{
    json_auto_t *request = load(job);
    if (request && !json_is_object(request))
        reject_type(job, "the request", OBJECT, request);
    if (!json_is_object(request) || !check_folder(job, request))
        return NULL;
    check_object(job, request, job->kind == REQUEST_RUN ? RUN_KEYS : RECIPE_KEYS, "");
    return json_incref(request);
}
