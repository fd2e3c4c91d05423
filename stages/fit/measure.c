#include "stages/fit/measure.h"

/* Far above any limit, and small enough that sums of estimates do not overflow. */
static const double MOST_ESTIMATED = 1e15;

gboolean measure_estimate(Db *db, const char *sql, Estimate *estimate)
{
    g_autoptr(PGresult) result = db_query_around(db, "EXPLAIN ", sql, "");
    if (!result)
        return FALSE;
    /* The first line ends "(cost=0.00..9.99 rows=120 width=16)". As JSON, a plan can nest too deep to read.
     */
    const char *line = PQgetvalue(result, 0, 0);
    const char *rows = g_strrstr(line, " rows="), *width = g_strrstr(line, " width=");
    double count = rows ? MIN(g_ascii_strtod(rows + strlen(" rows="), NULL), MOST_ESTIMATED) : 0;
    *estimate =
        (Estimate){(gint64)count, width ? count * g_ascii_strtod(width + strlen(" width="), NULL) : 0};
    return TRUE;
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

/* A record's binary form is COPY's, but for two more bytes a row and four more a column. */
gint64 measure_bytes(Db *db, const char *sql)
{
    g_autoptr(PGresult) shape = db_describe(db, sql);
    if (!shape)
        return COUNT_FAILED;
    g_autofree char *before = g_strdup_printf(
        "SELECT pg_catalog.sum(pg_catalog.octet_length(pg_catalog.record_send(q.*)) - %d) FROM (",
        2 + 4 * PQnfields(shape));
    return query_number(db, before, sql, ") AS q");
}

char *measure_digest(Db *db, const char *sql)
{
    g_autoptr(PGresult) result = db_query_around(
        db, "SELECT pg_catalog.sum(pg_catalog.hashtextextended(ROW(q.*)::text, 0)) FROM (", sql, ") AS q");
    return result ? g_strdup(PQgetvalue(result, 0, 0)) : NULL;
}
