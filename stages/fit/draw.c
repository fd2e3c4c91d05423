#include "stages/fit/draw.h"

#include "postgres/sql/names.h"

static gboolean is_hashable(const Column *column)
{
    static const char *const FAMILIES[] = {"number", "text", "date", "boolean", "uuid", NULL};
    return g_strv_contains(FAMILIES, column->family);
}

static char *content_key(const Relation *relation)
{
    g_autoptr(GString) fields = g_string_new(NULL);
    for (guint i = 0; i < relation->columns->len; i++) {
        const Column *column = relation->columns->pdata[i];
        g_autofree char *name = sql_name(column->name);
        if (column->readable)
            g_string_append_printf(fields, "%s%s%s", fields->len ? ", " : "", name,
                                   is_hashable(column) ? "" : "::text");
    }
    return g_strdup_printf("pg_catalog.hash_record(ROW(%s))", fields->str);
}

/* A row's place is the cheapest key, but only a stored row has one, and each partition numbers its own. */
Draw *draw_new(const Relation *relation, gint64 rows)
{
    Draw *draw = g_new(Draw, 1);
    *draw = (Draw){.relation = relation,
                   .rows = MAX(rows, 1),
                   .by_content = !strchr("rpm", relation->kind) || !relation->readable,
                   .share = 1};
    if (draw->by_content)
        draw->key = content_key(relation);
    else if (relation->has_children)
        draw->key = g_strdup("(pg_catalog.hashtid(ctid) # pg_catalog.hashoid(tableoid))");
    else
        draw->key = g_strdup("pg_catalog.hashtid(ctid)");
    return draw;
}

void draw_free(Draw *draw)
{
    g_free(draw->key);
    g_free(draw->rare_keys);
    g_free(draw);
}

char *draw_share_condition(const Draw *draw, double share)
{
    gint64 highest = G_MININT32 + (gint64)(MIN(share, 1) * G_MAXUINT32);
    return g_strdup_printf("%s <= %" G_GINT64_FORMAT, draw->key, highest);
}

char *draw_condition(const Draw *draw)
{
    g_autofree char *common = draw_share_condition(draw, draw->share);
    if (!draw->rare_count)
        return g_steal_pointer(&common);
    return g_strdup_printf("%s OR %s = ANY ('{%s}')", common, draw->key, draw->rare_keys);
}
