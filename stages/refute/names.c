/* Finds the joins that no equality in a query spells out. */
#include "stages/refute/clues.h"

enum {
    ROWS_MATCHED = 5000
};

static gboolean are_linked(const Subject *subject, const Table *one, const Table *other)
{
    EACH (Link, link, subject->links)
        if ((link->tables[0] == one && link->tables[1] == other) ||
            (link->tables[0] == other && link->tables[1] == one))
            return TRUE;
    return FALSE;
}

/* How many distinct keys, among the first rows, both sides have. */
static gint64 count_matched(Subject *subject, GPtrArray *const columns[2])
{
    const Table *one = ((Attribute *)columns[0]->pdata[0])->table,
                *other = ((Attribute *)columns[1]->pdata[0])->table;
    const char *count =
        subject_value(subject, SQL("SELECT count(*) FROM ((SELECT %s FROM %s LIMIT %d) INTERSECT (SELECT %s "
                                   "FROM %s LIMIT %d)) AS keys",
                                   sql_columns(subject, columns[0], NULL), one->label, ROWS_MATCHED,
                                   sql_columns(subject, columns[1], NULL), other->label, ROWS_MATCHED));
    return count ? g_ascii_strtoll(count, NULL, 10) : 0;
}

/* Tables may be joined by the names that they share, as in USING and merge(). A name may also be shared by
 * chance, as the year of a flight and the year of its plane. Then few rows have a partner by all the names,
 * and those are left out whose loss gives the most keys a partner. */
static void link_by_names(Subject *subject, Table *one, Table *other)
{
    GPtrArray *columns[] = {arena_list(subject->arena), arena_list(subject->arena)};
    EACH (Attribute, attribute, one->used) {
        const Attribute *same = table_attribute(other, attribute->name);
        if (same && same->used && same->kind == attribute->kind) {
            list_add(columns[0], attribute);
            list_add(columns[1], same);
        }
    }
    while (columns[0]->len > 1) {
        gint64 best = 2 * count_matched(subject, columns);
        guint stray = G_MAXUINT;
        for (guint i = 0; i < columns[0]->len; i++) {
            gpointer taken[] = {g_ptr_array_steal_index(columns[0], i),
                                g_ptr_array_steal_index(columns[1], i)};
            gint64 count = count_matched(subject, columns);
            stray = count > best ? i : stray;
            best = MAX(best, count);
            for (int side = 0; side < 2; side++)
                g_ptr_array_insert(columns[side], (gint)i, taken[side]);
        }
        if (stray == G_MAXUINT)
            break;
        for (int side = 0; side < 2; side++)
            g_ptr_array_remove_index(columns[side], stray);
    }
    subject_link(subject, columns[0], columns[1]);
}

void link_tables_by_names(Subject *subject)
{
    EACH (Table, one, subject->tables)
        EACH (Table, other, subject->tables)
            if (one_index < other_index && (subject->script_joins || !are_linked(subject, one, other)))
                link_by_names(subject, one, other);
}
