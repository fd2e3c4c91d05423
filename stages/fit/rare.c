#include "stages/fit/rare.h"

#include "core/base/install.h"

enum {
    PILOT_ROWS = 10000
};

/* The fields of usual.sql. */
enum {
    NUMBER,
    IS_CATEGORY,
    COMMON_VALUES,
    NULL_IS_COMMON,
    LOWEST,
    HIGHEST,
};

static char *read_template(const char *file)
{
    g_autofree char *path = install_data(file);
    g_autoptr(GError) error = NULL;
    char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, &error))
        die(OUTCOME_FAULT, "%s", error->message);
    return text;
}

/* Appends `template` as an arm of a UNION. `fields` is pairs of a "{name}" and its text, ending in NULL. The
 * text may be the table's data, so it is never searched for further names. */
static void append_arm(GString *arms, const char *template, const char *const *fields)
{
    g_string_append(arms, arms->len ? "UNION ALL\n" : "");
    while (*template) {
        const char *const *field = fields;
        while (*field && !g_str_has_prefix(template, *field))
            field += 2;
        g_string_append_len(arms, *field ? field[1] : template, *field ? -1 : 1);
        template += *field ? strlen(*field) : 1;
    }
}

/* The relation as rows of (key, v0, v1, ...). */
static char *select_values(const Draw *draw, const GPtrArray *features)
{
    GString *select = g_string_new(NULL);
    g_string_printf(select, "SELECT %s AS key", draw->key);
    for (guint i = 0; i < features->len; i++)
        g_string_append_printf(select, ", %s AS v%u", (const char *)features->pdata[i], i);
    g_string_append_printf(select, " FROM %s", draw->relation->qualified);
    return g_string_free(select, FALSE);
}

static PGresult *find_usual(Db *db, const Draw *draw, const char *values, guint count)
{
    g_autofree char *template = read_template("stages/fit/usual.sql");
    g_autoptr(GString) arms = g_string_new(NULL);
    for (guint i = 0; i < count; i++) {
        g_autofree char *value = g_strdup_printf("v%u", i);
        append_arm(arms, template, (const char *[]){"{number}", value + 1, "{value}", value, NULL});
    }
    g_autofree char *condition =
        draw_share_condition(draw, MIN(draw->leader->share, PILOT_ROWS / (double)draw->rows));
    g_autofree char *statement = g_strdup_printf("WITH pilot AS MATERIALIZED (%s WHERE %s)\n%s ORDER BY 1",
                                                 values, condition, arms->str);
    return db_query(db, statement, NULL);
}

static char *beyond(const PGresult *usual, int row, const char *value, int end)
{
    if (PQgetisnull(usual, row, end))
        return g_strdup_printf("%s IS NOT NULL", value);
    return g_strdup_printf("%s %c %s", value, end == LOWEST ? '<' : '>', PQgetvalue(usual, row, end));
}

/* Appends one feature's SQL: to `arms` the query that ranks its rare rows, and to `test` the condition that
 * makes a row unusual. */
static void append_column(GString *arms, GString *test, const char *template, const PGresult *usual, int row)
{
    g_autofree char *value = g_strdup_printf("v%d", row);
    g_autofree char *below = beyond(usual, row, value, LOWEST), *above = beyond(usual, row, value, HIGHEST);
    gboolean is_category = *PQgetvalue(usual, row, IS_CATEGORY) == 't';
    g_autoptr(GString) uncommon = g_string_new("false");
    if (is_category)
        g_string_printf(uncommon, "%s <> ALL (%s) AND %s IS NOT NULL", value,
                        PQgetvalue(usual, row, COMMON_VALUES), value);
    if (*PQgetvalue(usual, row, NULL_IS_COMMON) != 't')
        g_string_append_printf(uncommon, " OR %s IS NULL", value);
    g_string_append_printf(test, " OR %s", uncommon->str);
    if (!is_category)
        g_string_append_printf(test, " OR %s OR %s", below, above);
    append_arm(arms, template,
               (const char *[]){"{value}", value, "{below}", below, "{above}", above, "{uncommon}",
                                uncommon->str, NULL});
}

static PGresult *find_keys(Db *db, const Draw *draw, const char *values, const PGresult *usual, gint64 most)
{
    g_autofree char *template = read_template("stages/fit/rare.sql");
    g_autoptr(GString) arms = g_string_new(NULL);
    g_autoptr(GString) test = g_string_new("false");
    for (int row = 0; row < PQntuples(usual); row++)
        append_column(arms, test, template, usual, row);
    if (draw->by_content) {
        /* A key brings in every row that shares it, which must not be so many as to fill the sample. */
        g_string_append(test, " GROUP BY key");
        for (int row = 0; row < PQntuples(usual); row++)
            g_string_append_printf(test, ", v%d", row);
        g_string_append_printf(test, " HAVING pg_catalog.count(*) <= %" G_GINT64_FORMAT, most);
    }
    g_autofree char *statement =
        g_strdup_printf("WITH unusual AS MATERIALIZED (SELECT * FROM (%s) AS q WHERE %s)\n"
                        "SELECT key FROM (%s) AS queue (key, place)\n"
                        "GROUP BY key ORDER BY pg_catalog.min(place), key LIMIT %" G_GINT64_FORMAT,
                        values, test->str, arms->str, most);
    return db_query(db, statement, NULL);
}

gboolean rare_find(Db *db, const Draw *draw, const GPtrArray *features, gint64 most)
{
    if (!features->len)
        return TRUE;
    g_autofree char *values = select_values(draw, features);
    g_autoptr(PGresult) usual = find_usual(db, draw, values, features->len);
    g_autoptr(PGresult) keys = usual ? find_keys(db, draw, values, usual, most) : NULL;
    if (!keys)
        return FALSE;
    GString *list = draw->leader->rare_keys;
    for (int row = 0; row < PQntuples(keys); row++)
        g_string_append_printf(list, "%s%s", list->len ? "," : "", PQgetvalue(keys, row, 0));
    draw->leader->rare_count += (guint)PQntuples(keys);
    return TRUE;
}
