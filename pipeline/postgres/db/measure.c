#include "postgres/db/measure.h"

/* Far above any limit, and small enough that sums of estimates do not overflow. */
static const double MOST_ESTIMATED = 1e15;

gboolean measure_estimate(Db *db, const char *sql, Estimate *estimate)
{
    g_autoptr(PGresult) result = db_query_around(db, "EXPLAIN ", sql, "");
    if (!result)
        return FALSE;
    /* The first line ends "(cost=0.00..9.99 rows=120 width=16)". We ask for text, since a plan in JSON can
     * nest too deeply for the JSON parser. */
    const char *line = PQgetvalue(result, 0, 0);
    const char *rows = g_strrstr(line, " rows="), *cost = g_strrstr(line, "..");
    double count = rows ? MIN(g_ascii_strtod(rows + strlen(" rows="), NULL), MOST_ESTIMATED) : 0;
    *estimate = (Estimate){(gint64)count, cost ? g_ascii_strtod(cost + strlen(".."), NULL) : 0};
    return TRUE;
}

char *measure_plan_text(Db *db, const char *sql)
{
    g_autoptr(PGresult) result = db_query_around(db, "EXPLAIN VERBOSE ", sql, "");
    if (!result)
        return NULL;
    GString *text = g_string_new(NULL);
    for (int row = 0; row < PQntuples(result); row++)
        g_string_append_printf(text, "%s\n", PQgetvalue(result, row, 0));
    return g_string_free(text, FALSE);
}

static gint64 query_number(Db *db, const char *before, const char *sql, const char *after)
{
    g_autoptr(PGresult) result = db_query_around(db, before, sql, after);
    return result ? g_ascii_strtoll(PQgetvalue(result, 0, 0), NULL, 10) : COUNT_FAILED;
}

gint64 measure_rows(Db *db, const char *sql, gint64 most)
{
    g_autofree char *after = g_strdup_printf(") AS q LIMIT %" G_GINT64_FORMAT ") AS q", most);
    return query_number(db, "SELECT pg_catalog.count(*) FROM (SELECT FROM (", sql, after);
}

gint64 measure_all_rows(Db *db, const char *sql)
{
    return query_number(db, "SELECT pg_catalog.count(*) FROM (", sql, ") AS q");
}
