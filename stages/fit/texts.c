#include "stages/fit/texts.h"

#include "postgres/db/needs.h"
#include "postgres/sql/names.h"

enum {
    ROWS_SEARCHED = 1000000,
    TEXTS_WANTED = 2,
};

json_t *texts_find_alternatives(Fit *fit, const char *usual)
{
    json_t *texts = json_array();
    g_autoptr(GArray) needs = needs_of(fit->current, OWN_TABLES);
    for (guint i = 0; i < needs->len && !job_failed(fit->job); i++) {
        const Need *need = &g_array_index(needs, Need, i);
        if (!need->column || need->optional || !g_str_equal(need->column->family, "text"))
            continue;
        g_autofree char *column = sql_name(need->name);
        g_autofree char *sql = g_strdup_printf(
            "WITH counted AS (SELECT value, pg_catalog.count(*) AS uses"
            "  FROM (SELECT %s::text AS value FROM %s LIMIT %d) AS searched GROUP BY 1)"
            " SELECT value FROM counted WHERE value <> $1 AND $1 IN (SELECT value FROM counted)"
            " ORDER BY uses DESC, value LIMIT %d",
            column, need_relation(need, OWN_TABLES)->qualified, ROWS_SEARCHED, TEXTS_WANTED);
        g_autoptr(PGresult) rows = db_query(fit->db, sql, (const char *[]){usual, NULL});
        if (!rows)
            fit_recover(fit);
        for (int row = 0; row < PQntuples(rows); row++)
            json_array_append_new(texts, json_from_text(PQgetvalue(rows, row, 0)));
    }
    return texts;
}
