/* The changes that put a column on, under and over one that it is compared with or subtracted from, in its
 * own row or in a partner. */
#include "stages/refute/mutation.h"

typedef struct {
    const char *sign, *words;
    double gap;    /* how far from the rival the guard's edge is, */
    double offset; /* and the new value */
} Standing;

/* `path` is NULL where both are in one row. */
static void plan_standing(Planner *planner, Attribute *attribute, const Attribute *rival, const Link *path,
                          Standing standing)
{
    Subject *subject = planner->subject;
    const Table *table = attribute->table;
    Mutation *mutation = mutation_begin(planner, CHANGE_VALUE, attribute->table, attribute);
    const Row *row = !mutation ? NULL : path ? rival->table->slots[mutation->slot]->pdata[0] : mutation->row;
    if (!row || !mutation_set(subject, mutation, attribute,
                              SQL("%s::%s::%s + %s%s", sql_text(subject, row_value(row, rival)), rival->type,
                                  attribute->type, sql_number_text(subject, standing.offset),
                                  attribute->kind == KIND_TIME ? " * interval '1 day'" : "")))
        return;
    const char *name = path ? SQL("its %s in %s", rival->sql, rival->table->label) : rival->sql;
    const char *rest = attribute->kind == KIND_TIME ? SQL("::%s", attribute->type)
                       : standing.gap ? SQL("::numeric + %s", sql_number_text(subject, standing.gap))
                                      : "";
    const char *test =
        path ? SQL("%s.%s %s partner.%s%s", table->alias, attribute->sql, standing.sign, rival->sql, rest)
             : SQL("%s %s %s%s", attribute->sql, standing.sign, rival->sql, rest);
    mutation->words = SQL("%s is %s %s in a row of %s", attribute->sql, standing.words, name, table->label);
    mutation->hint =
        standing.gap
            ? "give the first and the last bin the ends that the current version gives them."
            : "compare the two as the current version does, whichever is greater and when they are equal.";
    ADD_GUARD(mutation, SQL("%s is never %s %s", attribute->sql, standing.words, name),
              path ? link_has_partner(subject, path, path->tables[0] != table, test) : test,
              .joins = path != NULL);
    list_add(planner->mutations, mutation);
}

static void plan_rival(Planner *planner, Attribute *attribute, const Attribute *rival)
{
    Subject *subject = planner->subject;
    const Link *path = NULL;
    EACH (Link, link, subject->links)
        if (link->tables[0] != link->tables[1] &&
            link->tables[link->tables[0] == attribute->table] == rival->table &&
            link->tables[link->tables[0] != attribute->table] == attribute->table)
            path = link;
    if (path ? rival->table->size > attribute->table->size
             : rival->table != attribute->table || strcmp(rival->name, attribute->name) < 0)
        return;
    plan_standing(planner, attribute, rival, path, (Standing){"=", "equal to", 0, 0});
    plan_standing(planner, attribute, rival, path, (Standing){"<", "under", 0, -3});
    plan_standing(planner, attribute, rival, path, (Standing){">", "over", 0, 3});
    /* Their difference may fall into bins, whose edges belong to no column. Real rows seldom pass the last.
     */
    double last = 0;
    EACH (char, constant, attribute->loose)
        last = MAX(last, g_ascii_strtod(constant, NULL));
    if (attribute->kind != KIND_NUMBER || last <= 3)
        return;
    const char *text = sql_number_text(subject, last);
    guint first = planner->mutations->len;
    plan_standing(planner, attribute, rival, path,
                  (Standing){">=", SQL("%s or more over", text), last, last + 1});
    plan_standing(planner, attribute, rival, path,
                  (Standing){"<=", SQL("%s or more under", text), -last, -last - 1});
    mark_optional(planner, first);
}

void plan_rivals(Planner *planner, Attribute *attribute)
{
    EACH (Attribute, rival, attribute->rivals)
        plan_rival(planner, attribute, rival);
}
