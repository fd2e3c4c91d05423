#include "stages/fit/draw.h"

#include "postgres/db/measure.h"
#include "postgres/sql/names.h"

/* A relation that would keep fewer rows than this is treated as a lookup table, and follows no leader. With
 * so few keys, the sample would be a poor one. */
enum {
    FEWEST_KEYS = 30
};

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

/* Finds whether a ctid identifies each of the relation's rows. Only stored rows have a real one: a foreign
 * table makes its ctids up, and may give every row the same. Returns FALSE if the database fails. */
static gboolean find_has_ctid(Db *db, const Relation *relation, gboolean *has_ctid)
{
    *has_ctid = strchr("rpm", relation->kind) && relation->readable;
    if (!*has_ctid || !relation->has_children)
        return TRUE;
    g_autoptr(PGresult) foreign =
        db_query_file(db, "stages/fit/foreign_children.sql", (const char *[]){relation->qualified, NULL});
    *has_ctid = foreign && *PQgetvalue(foreign, 0, 0) == 'f';
    return foreign != NULL;
}

/* The cheapest key is a hash of the row's ctid. Partitions repeat each other's ctids, so there the
 * partition's oid is mixed in. */
static Draw *draw_new(Db *db, const Relation *relation)
{
    g_autofree char *sql = g_strconcat("SELECT FROM ", relation->qualified, NULL);
    Estimate estimate;
    gboolean has_ctid;
    if (!measure_estimate(db, sql, &estimate) || !find_has_ctid(db, relation, &has_ctid))
        return NULL;
    Draw *draw = g_new(Draw, 1);
    *draw = (Draw){.relation = relation,
                   .rows = MAX(estimate.rows, 1),
                   .by_content = !has_ctid,
                   .leader = draw,
                   .share = 1};
    if (draw->by_content)
        draw->key = content_key(relation);
    else if (relation->has_children)
        draw->key = g_strdup("(pg_catalog.hashtid(ctid) # pg_catalog.hashoid(tableoid))");
    else
        draw->key = g_strdup("pg_catalog.hashtid(ctid)");
    return draw;
}

static void draw_free(gpointer data)
{
    Draw *draw = data;
    g_free(draw->key);
    if (draw->rare_keys)
        g_string_free(draw->rare_keys, TRUE);
    g_free(draw);
}

static int larger_first(gconstpointer a, gconstpointer b)
{
    gint64 one = (*(Draw *const *)a)->rows, other = (*(Draw *const *)b)->rows;
    return (one < other) - (one > other);
}

GPtrArray *draws_new(Fit *fit, Side side)
{
    g_autoptr(GPtrArray) relations = fit_relations_read(fit, side);
    g_autoptr(GPtrArray) draws = g_ptr_array_new_with_free_func(draw_free);
    for (guint i = 0; i < relations->len; i++) {
        Draw *draw = draw_new(fit->db, relations->pdata[i]);
        if (!draw)
            return NULL;
        g_ptr_array_add(draws, draw);
    }
    g_ptr_array_sort(draws, larger_first);
    return g_steal_pointer(&draws);
}

Draw *draws_find(const GPtrArray *draws, const Relation *relation)
{
    for (guint i = 0; i < draws->len; i++)
        if (((const Draw *)draws->pdata[i])->relation == relation)
            return draws->pdata[i];
    return NULL;
}

/* Keys the draw by its joining column. The value is hashed as text, so that an integer and a bigint get the
 * same key. A row whose value is NULL joins nothing, and keeps its own key. */
static void follow(Draw *draw, Draw *leader, const char *column)
{
    g_autofree char *name = sql_name(column), *own = draw->key;
    draw->key = g_strdup_printf("COALESCE(pg_catalog.hashtext(%s::text COLLATE \"C\"), %s)", name, own);
    draw->by_content = TRUE;
    draw->joined = column;
    draw->leader = leader;
}

/* The draw at the far end of a join. NULL if it already has a leader, or is a lookup table. */
static Draw *far_draw(const GPtrArray *draws, const JoinEnd *far, double share)
{
    Draw *draw = draws_find(draws, far->relation);
    return draw && !draw->joined && (double)draw->rows * share >= FEWEST_KEYS ? draw : NULL;
}

/* The column that joins the draw to its largest partner, or NULL. */
static const char *pick_column(const GPtrArray *draws, const GArray *joins, const Draw *draw, double share)
{
    const char *column = NULL;
    gint64 largest = 0;
    for (guint i = 0; i < 2 * joins->len; i++) {
        const JoinEnd *ends = g_array_index(joins, Join, i / 2).ends, *near = &ends[i % 2];
        const Draw *partner =
            near->relation == draw->relation ? far_draw(draws, &ends[1 - i % 2], share) : NULL;
        if (partner && partner->rows > largest) {
            largest = partner->rows;
            column = near->column;
        }
    }
    return column;
}

/* Gives the draw's leader to every relation that is joined to the draw's column, directly or through
 * others. */
static void bring_partners(const GPtrArray *draws, const GArray *joins, const Draw *draw, double share)
{
    for (guint i = 0; i < 2 * joins->len; i++) {
        const JoinEnd *ends = g_array_index(joins, Join, i / 2).ends, *near = &ends[i % 2],
                      *far = &ends[1 - i % 2];
        Draw *partner = near->relation == draw->relation && g_str_equal(near->column, draw->joined)
                            ? far_draw(draws, far, share)
                            : NULL;
        if (partner) {
            follow(partner, draw->leader, far->column);
            bring_partners(draws, joins, partner, share);
        }
    }
}

gboolean draws_join(const GPtrArray *draws, const GArray *joins, double share)
{
    gboolean any = FALSE;
    for (guint i = 0; i < draws->len; i++) {
        Draw *draw = draws->pdata[i];
        const char *column = draw->joined ? NULL : pick_column(draws, joins, draw, share);
        if (!column)
            continue;
        follow(draw, draw, column);
        bring_partners(draws, joins, draw, share);
        any = TRUE;
    }
    return any;
}

char *draw_share_condition(const Draw *draw, double share)
{
    gint64 highest = G_MININT32 + (gint64)(MIN(share, 1) * G_MAXUINT32);
    return g_strdup_printf("%s <= %" G_GINT64_FORMAT, draw->key, highest);
}

char *draw_condition(const Draw *draw)
{
    g_autofree char *common = draw_share_condition(draw, draw->leader->share);
    if (!draw->leader->rare_count)
        return g_steal_pointer(&common);
    return g_strdup_printf("%s OR %s = ANY ('{%s}')", common, draw->key, draw->leader->rare_keys->str);
}
