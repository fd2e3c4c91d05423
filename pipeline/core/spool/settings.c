#include "core/spool/settings.h"

#include <string.h>

#include "core/base/outcome.h"
#include "core/base/text.h"
#include "core/spool/format.h"
#include "core/spool/settings_file.h"

typedef enum {
    TEXT,
    FLAG,
    COUNT,
    NUMBER
} Type;

typedef struct {
    const char *section, *key;
    size_t offset;
    Type type;
    gboolean is_rule;
    const char *fallback;
    double min, max;
    const char *meaning;
} Setting;

/* NOLINTBEGIN(bugprone-macro-parentheses): a member's name cannot be put in parentheses. */
#define RULE(section, key, type) #section, #key, offsetof(Settings, section.key), type, TRUE
#define OTHER(section, key, type) #section, #key, offsetof(Settings, section.key), type, FALSE
/* NOLINTEND(bugprone-macro-parentheses) */
#define DAY 86400

static const Setting TABLE[] = {
#include "core/spool/settings.def"
};

#define EACH_SETTING(setting)                                                                                \
    for (const Setting *(setting) = TABLE; (setting) < TABLE + G_N_ELEMENTS(TABLE); (setting)++)
#define FIELD(type, settings, setting) G_STRUCT_MEMBER(type, settings, (setting)->offset)

static gboolean parse_flag(const char *text, gboolean *flag)
{
    g_autofree char *word = g_ascii_strdown(text, -1);
    *flag = g_strv_contains((const char *[]){"true", "yes", "on", "1", NULL}, word);
    return *flag || g_strv_contains((const char *[]){"false", "no", "off", "0", NULL}, word);
}

static gboolean assign(Settings *settings, const Setting *setting, const char *text)
{
    if (setting->type == TEXT) {
        g_free(FIELD(char *, settings, setting));
        FIELD(char *, settings, setting) = g_strdup(text);
        return TRUE;
    }
    if (setting->type == FLAG)
        return parse_flag(text, &FIELD(gboolean, settings, setting));
    if (setting->type == COUNT)
        return g_ascii_string_to_signed(text, 10, (gint64)setting->min, (gint64)setting->max,
                                        &FIELD(gint64, settings, setting), NULL);
    char *end;
    double number = FIELD(double, settings, setting) = g_ascii_strtod(text, &end);
    return end != text && !*end && number >= setting->min && number <= setting->max;
}

Settings *settings_new_default(void)
{
    Settings *settings = g_new0(Settings, 1);
    EACH_SETTING (setting)
        assign(settings, setting, setting->fallback);
    return settings;
}

void settings_free(Settings *settings)
{
    EACH_SETTING (setting)
        if (setting->type == TEXT)
            g_free(FIELD(char *, settings, setting));
    g_free(settings);
}

static const Setting *find(const char *section, const char *key, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    EACH_SETTING (setting) {
        if (g_ascii_strcasecmp(section, setting->section) == 0 && g_ascii_strcasecmp(key, setting->key) == 0)
            return setting;
        g_ptr_array_add(names, g_strdup_printf("[%s] %s", setting->section, setting->key));
    }
    g_autofree char *name = g_strdup_printf("[%s] %s", section, key);
    g_set_error(error, ASSAY_ERROR, OUTCOME_USAGE, "there is no setting %s; the nearest is %s", name,
                text_nearest(name, (const char *const *)names->pdata));
    return NULL;
}

static char *describe_range(const Setting *setting)
{
    if (setting->type == FLAG)
        return g_strdup("true or false");
    return g_strdup_printf("%s from %.15g to %.15g, with no quotes, unit, separator or comment",
                           setting->type == COUNT ? "a whole number" : "a number", setting->min,
                           setting->max);
}

static gboolean read_key(Settings *settings, char **given, GKeyFile *file, const char *section,
                         const char *key, GError **error)
{
    const Setting *setting = find(section, key, error);
    if (!setting)
        return FALSE;
    /* Take the raw value. g_key_file_get_string() would treat backslashes in a command or a connection string
     * as escapes. */
    g_autofree char *text = g_key_file_get_value(file, section, key, NULL);
    g_strstrip(text);
    if (given && *text && !given[setting - TABLE])
        given[setting - TABLE] = g_strdup(text);
    if (assign(settings, setting, *text ? text : setting->fallback))
        return TRUE;
    g_autofree char *range = describe_range(setting);
    g_set_error(error, ASSAY_ERROR, OUTCOME_USAGE, "[%s] %s is \"%s\", but must be %s", section, key, text,
                range);
    return FALSE;
}

static gboolean check_format(gint64 format, GError **error)
{
    if (format > SPOOL_FORMAT)
        g_set_error(error, ASSAY_ERROR, OUTCOME_USAGE,
                    "this spool has format %" G_GINT64_FORMAT
                    ", from a newer Assay; this one reads format %d. "
                    "Upgrade Assay to open it",
                    format, SPOOL_FORMAT);
    else if (format < 1)
        g_set_error(error, ASSAY_ERROR, OUTCOME_USAGE, "the line `format = %d` is missing from [spool]",
                    SPOOL_FORMAT);
    return format >= 1 && format <= SPOOL_FORMAT;
}

/* Reads the text of assay.conf into `settings`. Unless `given` is NULL, it gets the text of each value that
 * the file sets, at that setting's index in TABLE. */
static gboolean read_text(Settings *settings, char **given, const char *text, size_t size, GError **error)
{
    const char *end;
    if (!g_utf8_validate_len(text, size, &end)) {
        g_set_error(error, ASSAY_ERROR, OUTCOME_USAGE, "byte %td is not UTF-8 text: save the file as UTF-8",
                    end - text + 1);
        return FALSE;
    }
    /* A line pasted from a web page may hold no-break spaces. They look like spaces, so an error about them
     * would make no sense to the reader. */
    g_autoptr(GString) lines = g_string_new(text_without_bom(text));
    g_string_replace(lines, "\u00a0", " ", 0);
    g_autofree char *unix_lines = g_strdelimit(g_strdup(lines->str), "\r", '\n');
    g_autoptr(GKeyFile) file = g_key_file_new();
    if (!g_key_file_load_from_data(file, unix_lines, lines->len, G_KEY_FILE_NONE, error))
        return FALSE;
    /* Check the format first. A newer spool may have settings that we do not know, and the format is then the
     * real cause. */
    gint64 format = g_key_file_get_int64(file, "spool", "format", NULL);
    if (format > SPOOL_FORMAT)
        return check_format(format, error);

    g_auto(GStrv) sections = g_key_file_get_groups(file, NULL);
    for (char **section = sections; *section; section++) {
        g_auto(GStrv) keys = g_key_file_get_keys(file, *section, NULL, NULL);
        for (char **key = keys; *key; key++)
            if (!read_key(settings, given, file, *section, *key, error))
                return FALSE;
    }
    /* Format 1 allowed a repeated key and a password, and a read-only copy of such a spool must still open.
     * So they are refused only in later formats, and when a spool is being upgraded, which is when `given` is
     * set. */
    gboolean strict = settings->format > 1 || given;
    return check_format(settings->format, error) &&
           (!strict || (settings_check_repeats(lines->str, error) &&
                        settings_check_conninfo(settings->database.conninfo, error)));
}

static Settings *load(const char *path, char **given, GError **error)
{
    g_autofree char *text = NULL;
    gsize size;
    if (!g_file_get_contents(path, &text, &size, error))
        return NULL;
    g_autoptr(Settings) settings = settings_new_default();
    g_autoptr(GError) problem = NULL;
    if (read_text(settings, given, text, size, &problem))
        return g_steal_pointer(&settings);
    g_set_error(error, ASSAY_ERROR, OUTCOME_USAGE, "%s: %s", path, problem->message);
    return NULL;
}

Settings *settings_load(const char *path, GError **error)
{
    return load(path, NULL, error);
}

static char *write_text(const char *conninfo, char *const *given)
{
    GString *text =
        g_string_new("# Assay's settings. A line that starts with # is a comment; those below show the "
                     "defaults.\n# A change applies from the next job.\n");
    const char *section = "";
    EACH_SETTING (setting) {
        if (!g_str_equal(section, setting->section))
            g_string_append_printf(text, "\n[%s]\n", section = setting->section);
        g_string_append_printf(text, "# %s\n", setting->meaning);
        if (setting->offset == offsetof(Settings, format))
            g_string_append_printf(text, "format = %d\n", SPOOL_FORMAT);
        else if (setting->offset == offsetof(Settings, database.conninfo))
            g_string_append_printf(text, "conninfo = %s\n", conninfo);
        else if (given && given[setting - TABLE])
            g_string_append_printf(text, "%s = %s\n", setting->key, given[setting - TABLE]);
        else
            g_string_append_printf(text, "#%s = %s\n", setting->key, setting->fallback);
    }
    return g_string_free(text, FALSE);
}

char *settings_template(const char *conninfo)
{
    return write_text(conninfo, NULL);
}

char *settings_refresh(const char *path, GError **error)
{
    char *given[G_N_ELEMENTS(TABLE)] = {0};
    g_autoptr(Settings) settings = load(path, given, error);
    char *text = settings ? write_text(settings->database.conninfo, given) : NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(given); i++)
        g_free(given[i]);
    return text;
}

static json_t *to_json(const Settings *settings, const Setting *setting)
{
    switch (setting->type) {
    case TEXT:
        return json_from_text(FIELD(char *, settings, setting));
    case FLAG:
        return json_boolean(FIELD(gboolean, settings, setting));
    case COUNT:
        return json_integer(FIELD(gint64, settings, setting));
    default:
        return json_real(FIELD(double, settings, setting));
    }
}

json_t *settings_rules(const Settings *settings)
{
    json_t *rules = json_object();
    EACH_SETTING (setting) {
        if (!setting->is_rule)
            continue;
        if (!json_object_get(rules, setting->section))
            json_object_set_new(rules, setting->section, json_object());
        json_object_set_new(json_object_get(rules, setting->section), setting->key,
                            to_json(settings, setting));
    }
    return rules;
}

void settings_apply_rules(Settings *settings, const json_t *rules)
{
    EACH_SETTING (setting) {
        const json_t *value = json_object_get(json_object_get(rules, setting->section), setting->key);
        if (!value || !setting->is_rule)
            continue;
        g_autofree char *text = json_as_text(value);
        assign(settings, setting, text);
    }
}
