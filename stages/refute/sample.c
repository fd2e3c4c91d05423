/* Draws a few real rows of each original table: rows that pass the queries' filters, with their partners. */
#include "postgres/sql/cuts.h"
#include "stages/refute/subject.h"

enum {
    MOST_SLOTS = 24,
    FEWEST_SLOTS = 5,
    PARTNERS = 2, /* for each row and link */
    ROWS_READ = 400000
};

static const char *first_rows(Subject *subject, const Table *table)
{
    return SQL("(SELECT %s AS assay_id, %s FROM %s LIMIT %d) AS %s", table->identity,
               sql_columns(subject, table->attributes, NULL), table->label, ROWS_READ, table->alias);
}

static void measure(Subject *subject, Table *table)
{
    GPtrArray *ordered = arena_list(subject->arena), *extremes = arena_list(subject->arena);
    list_add(extremes, "count(*)");
    EACH (Attribute, attribute, table->attributes) {
        if ((attribute->used || attribute->constrained) &&
            (attribute->kind == KIND_NUMBER || attribute->kind == KIND_TIME)) {
            list_add(ordered, attribute);
            list_add(extremes, SQL("min(%s), max(%s)", attribute->sql, attribute->sql));
        }
    }
    g_autoptr(PGresult) found =
        subject_ask(subject, SQL("SELECT %s FROM %s", arena_join(subject->arena, ", ", extremes),
                                 first_rows(subject, table)));
    if (!found)
        return;
    table->size = g_ascii_strtoll(PQgetvalue(found, 0, 0), NULL, 10);
    EACH (Attribute, attribute, ordered) {
        int column = 1 + 2 * (int)attribute_index;
        if (!PQgetisnull(found, 0, column)) {
            attribute->min = SQL("%s", PQgetvalue(found, 0, column));
            attribute->max = SQL("%s", PQgetvalue(found, 0, column + 1));
        }
    }
}

/* A change must show in a "top ten", so there are no more slots than the smallest cut keeps rows. */
static gint64 smallest_cut(const Subject *subject)
{
    gint64 slots = G_MAXINT64;
    g_autoptr(GRegex) cut =
        g_regex_new("\\.(?:head|tail|nlargest|nsmallest)\\((?:n *= *)?(\\d+)", 0, 0, NULL);
    for (int i = 0; i < 2; i++) {
        EACH (SqlQuery, query, subject->versions[i]->queries) {
            g_autoptr(GArray) cuts = sql_cuts(query);
            for (guint j = 0; j < cuts->len; j++)
                if (g_array_index(cuts, SqlCut, j).rows > 1)
                    slots = MIN(slots, g_array_index(cuts, SqlCut, j).rows);
        }
        g_autoptr(GMatchInfo) match = NULL;
        for (g_regex_match(cut, subject->versions[i]->recipe->script, 0, &match); g_match_info_matches(match);
             g_match_info_next(match, NULL)) {
            g_autofree char *rows = g_match_info_fetch(match, 1);
            slots = MIN(slots, g_ascii_strtoll(rows, NULL, 10));
        }
    }
    return slots;
}

/* A row ranks by the filters that it passes, then by its partners, then by having no NULL, and then by a hash
 * with the seed. Filters may contradict each other, so none is required. Rows that pass and fail the tests
 * within aggregates take turns, or a count of rare rows would be 0 on every table. */
static const char *preference(Subject *subject, const Table *table, gboolean by_partners,
                              gboolean takes_turns)
{
    const char *score = "0 + 0", *tests = NULL;
    const char *plain = SQL("(%s) IS NOT NULL DESC, hashtextextended(assay_id::text, %" G_GINT64_FORMAT ")",
                            table->used->len ? sql_columns(subject, table->used, NULL) : "1",
                            subject->settings->counterexamples.seed);
    EACH (Term, test, table->tests)
        tests = SQL("%s%s(%s) IS TRUE", tests ? tests : "", tests ? ", " : "", test->sql);
    EACH (Term, filter, table->filters)
        score = SQL("%s + 4 * ((%s) IS TRUE)::int", score, filter->sql);
    /* A day that every month has stays a date when its month is changed. */
    const Attribute *day = table_attribute(table, "day");
    if (day && day->used && day->kind == KIND_NUMBER)
        score = SQL("%s + ((day <= 28) IS TRUE)::int", score);
    EACH (Link, link, subject->links)
        for (int side = 0; side < 2 && by_partners; side++)
            if (link->tables[side] == table && link->tables[!side] != table)
                score =
                    SQL("%s + 2 * (((%s) IN (SELECT %s FROM %s WHERE %s AND (%s) IS NOT NULL)) IS TRUE)::int",
                        score, sql_columns(subject, link->columns[side], NULL),
                        sql_columns(subject, link->columns[!side], NULL), link->tables[!side]->label,
                        sql_filters(subject, link->tables[!side], FALSE),
                        sql_columns(subject, link->columns[!side], NULL));
    if (tests && takes_turns)
        plain =
            SQL("row_number() OVER (PARTITION BY %s ORDER BY %s DESC, %s), %s", tests, score, plain, plain);
    return SQL("%s DESC, %s", score, plain);
}

/* The result has a slot, then the identity, and then the columns. */
static gboolean take_rows(Subject *subject, Table *table, const char *sql)
{
    g_autoptr(PGresult) found = subject_ask(subject, sql);
    for (int i = 0; found && i < PQntuples(found); i++) {
        const Row *row = NULL;
        EACH (Row, known, table->rows)
            row = g_str_equal(known->id, PQgetvalue(found, i, 1)) ? known : row;
        if (!row) {
            row = ARENA_NEW(subject->arena, Row, .id = SQL("%s", PQgetvalue(found, i, 1)),
                            .values = arena_json(subject->arena, table_values(table, found, i, 2)));
            list_add(table->rows, row);
        }
        list_add_once(table->slots[g_ascii_strtoull(PQgetvalue(found, i, 0), NULL, 10) % subject->slots],
                      row);
    }
    return found != NULL;
}

static void draw_alone(Subject *subject, Table *table)
{
    for (int by_partners = 2; by_partners-- > 0;)
        if (take_rows(subject, table,
                      SQL("SELECT row_number() OVER () - 1, * FROM (SELECT * FROM %s ORDER BY %s LIMIT %u) "
                          "AS drawn",
                          first_rows(subject, table), preference(subject, table, by_partners, TRUE),
                          subject->slots)))
            return;
}

/* Draws the table on `side` from the rows of the other. */
static void draw_partners(Subject *subject, const Link *link, int side)
{
    Table *table = link->tables[side];
    GPtrArray *wanted = arena_list(subject->arena), *names = arena_list(subject->arena);
    EACH (Attribute, attribute, link->columns[!side])
        list_add(names, SQL("assay_key_%u", attribute_index));
    for (guint slot = 0; slot < subject->slots; slot++)
        EACH (Row, row, link->tables[!side]->slots[slot]) {
            const char *values = SQL("%u, %u", slot, row_index);
            EACH (Attribute, attribute, link->columns[!side])
                values =
                    SQL("%s, %s::%s", values, sql_text(subject, row_value(row, attribute)), attribute->type);
            list_add(wanted, SQL("(%s)", values));
        }
    const char *keys = arena_join(subject->arena, ", ", names),
               *columns = sql_columns(subject, table->attributes, NULL);
    if (wanted->len)
        take_rows(
            subject, table,
            SQL("SELECT assay_slot, assay_id, %s FROM (SELECT *, row_number() OVER (PARTITION BY assay_slot, "
                "assay_row ORDER BY %s) AS assay_place FROM (SELECT %s AS assay_id, %s FROM %s) AS %s JOIN "
                "(VALUES %s) "
                "AS assay_wanted (assay_slot, assay_row, %s) ON (%s) = (%s)) AS drawn WHERE assay_place <= "
                "%d "
                "ORDER BY assay_slot, assay_row, assay_place",
                columns, preference(subject, table, FALSE, FALSE), table->identity, columns, table->label,
                table->alias, arena_join(subject->arena, ", ", wanted), keys,
                sql_columns(subject, link->columns[side], NULL), keys, PARTNERS));
}

/* Draws `first`, and then all that can be reached from it by links. */
static void draw_from(Subject *subject, Table *first, GPtrArray *drawn)
{
    guint next = drawn->len;
    list_add(drawn, first);
    draw_alone(subject, first);
    for (; next < drawn->len; next++)
        EACH (Link, link, subject->links)
            for (int side = 0; side < 2; side++) {
                guint place = G_MAXUINT;
                g_ptr_array_find(drawn, link->tables[side], &place);
                if (link->tables[!side] != drawn->pdata[next] || place <= next)
                    continue;
                list_add_once(drawn, link->tables[side]);
                draw_partners(subject, link, side);
            }
}

static int larger_first(gconstpointer a, gconstpointer b)
{
    gint64 first = (*(Table *const *)a)->size, second = (*(Table *const *)b)->size;
    return (first < second) - (first > second);
}

void sample_draw(Subject *subject)
{
    gint64 cut = smallest_cut(subject);
    subject->has_top = cut < G_MAXINT64;
    subject->has_cut |= subject->has_top;
    subject->slots = (guint)CLAMP(cut, FEWEST_SLOTS, MOST_SLOTS);
    EACH (Table, table, subject->tables) {
        measure(subject, table);
        table->slots = arena_take(subject->arena, g_new(GPtrArray *, subject->slots));
        for (guint slot = 0; slot < subject->slots; slot++)
            table->slots[slot] = arena_list(subject->arena);
    }
    g_ptr_array_sort(subject->tables, larger_first);
    GPtrArray *drawn = arena_list(subject->arena);
    EACH (Table, table, subject->tables)
        if (!list_has(drawn, table))
            draw_from(subject, table, drawn);
}
