#include "core/request/parameters.h"

#include <stdio.h>
#include <string.h>

#include "core/base/outcome.h"
#include "core/base/text.h"

enum {
    MAX_PARAMETERS = 20,
    MAX_EXAMPLES = 5,
    MAX_TEXT = 2000,
};

typedef enum {
    TEXT,
    INTEGER,
    NUMBER,
    BOOLEAN,
    DATE,
    TIMESTAMP,
    TYPES
} Type;

static const struct {
    const char *name, *sql, *expected;
} TYPE[TYPES] = {
    [TEXT] = {"text", "text", "text of at most 2,000 characters"},
    [INTEGER] = {"integer", "int4", "a whole number"},
    [NUMBER] = {"number", "numeric", "a number, such as 2.5"},
    [BOOLEAN] = {"boolean", "bool", "true or false"},
    [DATE] = {"date", "date", "a date, such as 2013-01-31"},
    [TIMESTAMP] = {"timestamp", "timestamptz", "a time, such as 2013-01-31T08:30:00"},
};

static Type type_of(const json_t *declaration)
{
    Type type = 0;
    while (type < TYPES && g_strcmp0(json_text(declaration, "type"), TYPE[type].name) != 0)
        type++;
    return type;
}

G_GNUC_PRINTF(3, 4) static gboolean refuse(GError **error, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *why = g_strdup_vprintf(format, arguments), *shown = text_one_line(name, 70);
    va_end(arguments);
    g_set_error(error, ASSAY_ERROR, OUTCOME_REJECT, "the parameter \"%s\" %s", shown, why);
    return FALSE;
}

#define DAY_PATTERN "^\\d{4}-\\d\\d-\\d\\d"
#define TIME_PATTERN                                                                                         \
    "([T ]([01]\\d|2[0-3]):[0-5]\\d(:[0-5]\\d(\\.\\d{1,6})?)?(Z|[+-](0\\d|1[0-4])(:?[0-5]\\d)?)?)?"
#define DAY_LENGTH (sizeof "2013-01-31" - 1)

/* Midnight of the day with which `text` starts, or NULL when there is no such day. */
static GDateTime *read_day(const char *text)
{
    g_autofree char *midnight = g_strdup_printf("%.*sT00:00:00Z", (int)DAY_LENGTH, text);
    return g_date_time_new_from_iso8601(midnight, NULL);
}

static json_t *read_moment(Type type, const char *text)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    gboolean has_shape = g_regex_match_simple(type == DATE ? DAY_PATTERN "$" : DAY_PATTERN TIME_PATTERN "$",
                                              trimmed, G_REGEX_RAW, 0);
    g_autoptr(GDateTime) day = has_shape ? read_day(trimmed) : NULL;
    return day ? json_string(trimmed) : NULL;
}

/* Returns `value` as a JSON value of `type`, or NULL if it is not valid for that type. */
static json_t *read_value(Type type, const json_t *value)
{
    const char *text = json_string_value(value);
    if (type == TEXT)
        return text && strlen(text) == json_string_length(value) && g_utf8_strlen(text, -1) <= MAX_TEXT
                   ? json_string(text)
                   : NULL;
    if (type == DATE || type == TIMESTAMP)
        return text ? read_moment(type, text) : NULL;
    g_autofree char *lower = text ? g_ascii_strdown(text, -1) : NULL;
    json_auto_t *read = text ? json_loads(lower, JSON_DECODE_ANY, NULL) : json_deep_copy(value);
    gboolean fits = type == BOOLEAN   ? json_is_boolean(read)
                    : type == INTEGER ? json_is_integer(read)
                                      : json_is_number(read);
    return fits ? json_incref(read) : NULL;
}

static gboolean check_value(const char *name, const json_t *declaration, const json_t *value, GError **error)
{
    json_auto_t *read = read_value(type_of(declaration), value);
    g_autofree char *json = read ? NULL : json_line(value),
                    *shown = read ? NULL : text_one_line(json ? json : "that", 60);
    return read || refuse(error, name, "takes %s, not %s", TYPE[type_of(declaration)].expected, shown);
}

static gboolean check_declaration(const char *name, json_t *declaration, GError **error)
{
    static const char *const KEYS[] = {"type", "default", "description", "examples", NULL};
    if (!g_regex_match_simple("^[A-Za-z_]\\w{0,62}\\z", name, G_REGEX_RAW, 0))
        return refuse(error, name,
                      "needs a name of letters, digits and \"_\" that does not start with a digit");
    if (!json_is_object(declaration))
        return refuse(error, name,
                      "must be an object, such as {\"type\": \"date\", \"default\": \"2013-01-01\"}");
    const char *key;
    json_t *value, *examples = json_object_get(declaration, "examples");
    json_object_foreach (declaration, key, value)
        if (!g_strv_contains(KEYS, key))
            return refuse(error, name, "has the unknown key \"%.60s\"; the nearest valid one is \"%s\"", key,
                          text_nearest(key, KEYS));
    if (type_of(declaration) == TYPES)
        return refuse(error, name,
                      "has the type \"%.60s\"; give one of text, integer, number, boolean, date, timestamp",
                      json_text_or(declaration, "type", ""));
    if (!json_object_get(declaration, "default"))
        return refuse(error, name, "has no \"default\", which the nightly batch needs");
    if (json_object_get(declaration, "description") && !json_text(declaration, "description"))
        return refuse(error, name, "takes text as its \"description\"");
    if (examples && (!json_is_array(examples) || json_array_size(examples) > MAX_EXAMPLES))
        return refuse(error, name, "takes a list of at most %d values as its \"examples\"", MAX_EXAMPLES);
    size_t i;
    json_array_foreach (examples, i, value)
        if (!check_value(name, declaration, value, error))
            return FALSE;
    return check_value(name, declaration, json_object_get(declaration, "default"), error);
}

gboolean parameters_check(const json_t *declared, GError **error)
{
    const char *name;
    json_t *declaration;
    size_t count = 0;
    json_object_foreach ((json_t *)declared, name, declaration) {
        if (++count > MAX_PARAMETERS)
            return refuse(error, name, "is one too many: a recipe may have %d", MAX_PARAMETERS);
        if (!check_declaration(name, declaration, error))
            return FALSE;
    }
    return TRUE;
}

static json_t *default_of(const json_t *declaration)
{
    Type type = type_of(declaration);
    return type == TYPES ? NULL : read_value(type, json_object_get(declaration, "default"));
}

json_t *parameters_defaults(const json_t *declared)
{
    json_t *values = json_object(), *declaration;
    const char *name;
    json_object_foreach ((json_t *)declared, name, declaration)
        json_object_set_new(values, name, default_of(declaration));
    return values;
}

gboolean parameters_set(const json_t *declared, json_t *values, const char *name, const json_t *value,
                        GError **error)
{
    json_t *declaration = json_object_get(declared, name);
    if (declaration)
        return check_value(name, declaration, value, error) &&
               json_object_set_new(values, name, read_value(type_of(declaration), value)) == 0;
    g_autoptr(GString) known = g_string_new(NULL);
    const char *other;
    json_object_foreach ((json_t *)declared, other, declaration)
        g_string_append_printf(known, "%s%s", known->len ? ", " : "", other);
    return refuse(error, name, "is not declared: the recipe has %s", known->len ? known->str : "none");
}

/* The shortest text that reads back as the same number, since SQL compares a numeric exactly. */
static char *spell(const json_t *value)
{
    if (!json_is_real(value))
        return json_is_string(value) ? g_strdup(json_string_value(value)) : json_line(value);
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    for (int digits = 15;; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, json_real_value(value));
        if (g_ascii_strtod(text, NULL) == json_real_value(value))
            return g_strdup(text);
    }
}

/* Sessions have standard_conforming_strings on, so a quote is the only character that is special. The cast
 * keeps a number in ORDER BY from naming a column. */
char *parameter_as_sql(const json_t *declaration, const json_t *value)
{
    Type type = type_of(declaration);
    json_int_t whole = json_integer_value(value);
    const char *cast = type == TYPES                               ? TYPE[TEXT].sql
                       : type == INTEGER && whole != (gint32)whole ? "int8"
                                                                   : TYPE[type].sql;
    if (!value)
        return g_strdup_printf("(NULL::%s)", cast);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *spelled = spell(value);
    g_string_replace(g_string_assign(text, spelled), "'", "''", 0);
    return g_strdup_printf("('%s'::%s)", text->str, cast);
}

static json_t *days_later(const char *text, int days)
{
    g_autoptr(GDateTime) day = read_day(text);
    g_autoptr(GDateTime) later = g_date_time_add_days(day, days);
    return later ? json_sprintf("%04d-%02d-%02d%s", g_date_time_get_year(later), g_date_time_get_month(later),
                                g_date_time_get_day_of_month(later), text + DAY_LENGTH)
                 : NULL;
}

static json_t *values_around(Type type, const json_t *usual)
{
    const char *text = json_string_value(usual);
    json_int_t whole = CLAMP(json_integer_value(usual), G_MININT64 / 200, G_MAXINT64 / 200);
    double number = json_number_value(usual);
    switch (type) {
    case INTEGER:
        return json_pack("[III]", whole / 2, whole + 1, whole * 100 + 100);
    case NUMBER:
        return json_pack("[o*o*o*]", json_real(number / 2), json_real(number * 1.5 + 1),
                         json_real(number * 100 + 100));
    case BOOLEAN:
        return json_pack("[b]", !json_is_true(usual));
    case TEXT:
        /* The first text usually matches no row. The second matches every row when it is used with LIKE. */
        return json_pack("[s+s]", text, "~", "%");
    default:
        return json_pack("[o*o*o*o*]", days_later(text, 1), days_later(text, -40), days_later(text, 40 * 365),
                         days_later(text, -40 * 365));
    }
}

gboolean parameter_is_text(const json_t *declaration)
{
    return type_of(declaration) == TEXT;
}

static gboolean has_value(const json_t *values, const json_t *value)
{
    for (size_t i = 0; i < json_array_size(values); i++)
        if (json_equal(json_array_get(values, i), value))
            return TRUE;
    return FALSE;
}

json_t *parameter_other_values(const json_t *declaration, json_t *found)
{
    json_auto_t *usual = default_of(declaration);
    json_auto_t *all = json_array();
    json_auto_t *around = values_around(type_of(declaration), usual);
    json_array_extend(all, json_object_get(declaration, "examples"));
    json_array_extend(all, found);
    json_array_extend(all, around);
    json_t *others = json_array(), *value;
    size_t i;
    json_array_foreach (all, i, value) {
        json_auto_t *read = read_value(type_of(declaration), value);
        if (read && !json_equal(read, usual) && !has_value(others, read))
            json_array_append(others, read);
    }
    return others;
}

char *parameters_describe(const json_t *values)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)values, name, value) {
        g_autofree char *spelled = json_is_string(value) ? json_line(value) : spell(value);
        g_string_append_printf(text, "%s%s = %s", text->len ? ", " : "", name, spelled);
    }
    return text_one_line(text->str, 300);
}
