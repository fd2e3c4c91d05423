#include "stages/fit/joins.h"

#include "postgres/db/needs.h"
#include "postgres/sql/keys.h"

static gboolean are_joined(const GArray *joins, const Relation *one, const Relation *other)
{
    for (guint i = 0; i < joins->len; i++) {
        const JoinEnd *ends = g_array_index(joins, Join, i).ends;
        if ((ends[0].relation == one && ends[1].relation == other) ||
            (ends[0].relation == other && ends[1].relation == one))
            return TRUE;
    }
    return FALSE;
}

static void add_join(GArray *joins, const Relation *one, const char *column, const Relation *other,
                     const char *other_column)
{
    const Column *first = relation_column(one, column), *second = relation_column(other, other_column);
    if (one != other && first && second && first->readable && second->readable) {
        Join join = {{{one, first->name}, {other, second->name}}};
        g_array_append_val(joins, join);
    }
}

static void add_equalities(GArray *joins, const Binding *binding, Side side)
{
    g_autoptr(GArray) uses = needs_each_use(binding, side);
    for (guint i = 0; i < uses->len; i++) {
        const Need *one = &g_array_index(uses, Need, i);
        for (guint j = 0; j < uses->len && one->mention && one->token != NO_TOKEN; j++) {
            const Need *other = &g_array_index(uses, Need, j);
            if (other->mention && other->input == one->input && other->token != NO_TOKEN &&
                other->token == sql_equated_with(binding->queries->pdata[one->input], one->token))
                add_join(joins, need_relation(one, side), one->name, need_relation(other, side), other->name);
        }
    }
}

static gboolean add_foreign_keys(Db *db, GArray *joins, const Relation *child, const Relation *parent)
{
    g_autoptr(PGresult) keys = db_query_file(db, "stages/fit/foreign_keys.sql",
                                             (const char *[]){child->qualified, parent->qualified, NULL});
    for (int row = 0; keys && row < PQntuples(keys); row++)
        add_join(joins, child, PQgetvalue(keys, row, 0), parent, PQgetvalue(keys, row, 1));
    return keys != NULL;
}

static void add_shared_names(GArray *joins, const GArray *needs, Side side)
{
    for (guint i = 0; i < needs->len; i++) {
        const Need *one = &g_array_index(needs, Need, i);
        for (guint j = 0; j < i && one->mention; j++) {
            const Need *other = &g_array_index(needs, Need, j);
            if (other->mention && g_str_equal(one->name, other->name) &&
                !are_joined(joins, need_relation(one, side), need_relation(other, side)))
                add_join(joins, need_relation(one, side), one->name, need_relation(other, side), one->name);
        }
    }
}

GArray *joins_find(Fit *fit, Side side)
{
    g_autoptr(GArray) joins = g_array_new(FALSE, FALSE, sizeof(Join));
    add_equalities(joins, fit->current, side);
    add_equalities(joins, fit->recipe, side);
    g_autoptr(GPtrArray) relations = fit_relations_read(fit, side);
    for (guint i = 0; i < relations->len; i++)
        for (guint j = 0; j < relations->len; j++)
            if (i != j && !add_foreign_keys(fit->db, joins, relations->pdata[i], relations->pdata[j]))
                return NULL;
    g_autoptr(GArray) needs = needs_of(fit->current, side);
    g_autoptr(GArray) more = needs_of(fit->recipe, side);
    add_shared_names(joins, g_array_append_vals(needs, more->data, more->len), side);
    return g_steal_pointer(&joins);
}
