/* Reads from both versions' queries where to aim: each column's constants, each table's filters, keys and
 * thresholds, and the joins. It goes by tokens, so it may misread. That costs a change that shows nothing, or
 * one that is not tried, but never a wrong verdict: only a difference between two reports counts. */
#include <math.h>

#include "stages/refute/clues.h"
#include "stages/refute/reader.h"

typedef enum {
    TERM_FILTER,
    TERM_TEST,
    TERM_GROUP,
} TermUse;

static gboolean suits(const Attribute *attribute, const char *constant, gboolean is_number)
{
    gboolean is_date = g_regex_match_simple("^\\d{4}-\\d\\d-\\d\\d", constant, 0, 0);
    return attribute->kind == (is_number ? KIND_NUMBER : is_date ? KIND_TIME : KIND_TEXT);
}

void aim(Subject *subject, const GPtrArray *attributes, const char *constant, gboolean is_number)
{
    EACH (Attribute, attribute, attributes)
        if (suits(attribute, constant, is_number))
            list_add_text_once(attribute->constants, constant);
    EACH (Table, table, subject->tables)
        EACH (Attribute, attribute, table->used)
            if (!attributes->len && attribute->kind != KIND_TEXT && suits(attribute, constant, is_number))
                list_add_text_once(attribute->loose, constant);
}

void aim_parameter(Subject *subject, const GPtrArray *attributes, const Parameter *parameter)
{
    aim(subject, attributes, parameter->value, parameter->is_number);
    EACH (Attribute, attribute, attributes)
        list_add_once(attribute->parameters, parameter);
}

void add_step(Subject *subject, const GPtrArray *attributes, double step)
{
    EACH (Attribute, attribute, attributes)
        if (attribute->kind == KIND_NUMBER && step > 0 && isfinite(step))
            list_add_text_once(attribute->steps, sql_number_text(subject, step));
}

/* The first two numbers, or times, that stand in one comparison, subtraction or choice. */
static void add_rivals(const GPtrArray *attributes)
{
    EACH (Attribute, one, attributes)
        EACH (Attribute, other, attributes)
            if (one_index < other_index && one->kind == other->kind &&
                (one->kind == KIND_NUMBER || one->kind == KIND_TIME)) {
                list_add_once(one->rivals, other);
                list_add_once(other->rivals, one);
                return;
            }
}

static gboolean has_mention(const Reader *reader, SqlSpan span)
{
    for (guint i = span.first; i < span.end; i++)
        if (reader->mentions[i])
            return TRUE;
    return FALSE;
}

static void read_constant(const Reader *reader, const SqlLiteral *literal)
{
    const SqlQuery *query = reader->query;
    Subject *subject = reader->subject;
    gboolean decides = g_str_equal(literal->role, "condition");
    SqlSpan span = term_around(query, literal->token);
    /* An item of IN (...) or a function's argument belongs with what stands around the brackets. */
    for (guint open;
         !has_mention(reader, span) && (open = sql_token(query, span.first)->inside) != NO_TOKEN &&
         sql_kind(query, open + 1) != TOKEN(SELECT) && sql_kind(query, span.first - 1) != TOKEN(THEN) &&
         sql_kind(query, span.first - 1) != TOKEN(ELSE);)
        span = term_around(query, open);
    GPtrArray *attributes = attributes_in(reader, span);
    if (g_str_equal(literal->role, "limit") || (!attributes->len && !decides))
        return;
    EACH (Parameter, parameter, subject->parameters)
        if (g_str_has_prefix(query->text + sql_token(query, literal->token - 1)->start, parameter->sql)) {
            aim_parameter(subject, attributes, parameter);
            return;
        }
    int before = sql_kind(query, literal->token - 1);
    if (before == '/' || before == '%')
        add_step(subject, attributes, literal->number);
    if (is_call(query, sql_token(query, literal->token)->inside, "round") && before != '(' &&
        sql_kind(query, literal->token - 1 - (before == '-')) == ',')
        add_step(subject, attributes, pow(10, -literal->number));
    const char *text = literal->string ? g_strdelimit((char *)SQL("%s", literal->string), "%", 'x')
                                       : sql_number_text(subject, literal->number);
    if (decides || !literal->string || attributes->len == 1)
        aim(subject, attributes, text, !literal->string);
}

static void read_threshold(const Reader *reader, const SqlLiteral *literal)
{
    const SqlQuery *query = reader->query;
    Subject *subject = reader->subject;
    SqlSpan term = term_around(query, literal->token);
    guint sign = literal->token - 1 - (sql_kind(query, literal->token - 1) == '-');
    if (literal->string || term.end != literal->token + 1 || !is_inequality(sql_kind(query, sign)) ||
        sign <= term.first || (reader->mentions[term.first] && sql_after_column(query, term.first) == sign))
        return;
    SqlSpan left = {term.first, sign};
    Table *table;
    Threshold threshold = {.expression = on_one_table(reader, left, &table),
                           .number = sql_number_text(subject, literal->number),
                           .attributes = attributes_in(reader, left),
                           .inclusive = sql_kind(query, sign) == TOKEN(GREATER_EQUALS)};
    guint clause = word_before(query, term.first, CLAUSES);
    guint select = word_before(query, term.first, (const int[]){TOKEN(SELECT), 0});
    if (sql_kind(query, clause) == TOKEN(HAVING) && select != NO_TOKEN && subject->tables->len) {
        threshold.groups = SQL("%s%s", with_clause(reader), text_of(reader, (SqlSpan){select, clause + 1}));
        threshold.expression = text_of(reader, left);
        threshold.counts = g_ascii_strncasecmp(threshold.expression, "count", strlen("count")) == 0;
        for (guint i = select; i < clause && !table; i++)
            table = reader->attributes[i] ? reader->attributes[i]->table : NULL;
    }
    if (threshold.expression && table)
        list_add(table->thresholds, arena_take(subject->arena, g_memdup2(&threshold, sizeof threshold)));
}

/* Finds the span among one of its table's lists of Term, or adds it. NULL unless it runs on one table. */
static Term *add_term(const Reader *reader, SqlSpan span, TermUse use)
{
    Subject *subject = reader->subject;
    Table *table;
    const char *sql = on_one_table(reader, span, &table);
    if (!sql)
        return NULL;
    GPtrArray *terms = use == TERM_FILTER ? table->filters : use == TERM_TEST ? table->tests : table->groups;
    EACH (Term, term, terms)
        if (g_str_equal(term->sql, sql))
            return term;
    g_autoptr(PGresult) runs =
        subject_ask(subject, SQL("SELECT FROM %s WHERE (%s) IS NOT %s LIMIT 0", table->label, sql,
                                 use == TERM_GROUP ? "NULL" : "TRUE"));
    Term *term = runs ? ARENA_NEW(subject->arena, Term, sql, attributes_in(reader, span), 0) : NULL;
    list_add(terms, term);
    return term;
}

/* An OR at the top makes the whole clause one condition. */
static void read_where(const Reader *reader, SqlSpan clause)
{
    const SqlQuery *query = reader->query;
    gboolean splits = TRUE;
    for (guint i = clause.first; i < clause.end; i = sql_step(query, i))
        splits &= sql_kind(query, i) != TOKEN(OR) && sql_kind(query, i) != TOKEN(CASE);
    for (guint i = clause.first, first = i; i <= clause.end; i = i < clause.end ? sql_step(query, i) : i + 1)
        if (i == clause.end || (splits && sql_kind(query, i) == TOKEN(AND) && !is_and_of_between(query, i))) {
            Term *filter = add_term(reader, (SqlSpan){first, i}, TERM_FILTER);
            if (filter)
                filter->mentions++;
            first = i + 1;
        }
}

void add_keys(Subject *subject, const GPtrArray *attributes)
{
    EACH (Table, table, subject->tables) {
        GPtrArray *key = arena_list(subject->arena);
        EACH (Attribute, attribute, attributes)
            if (attribute->table == table)
                list_add_once(key, attribute);
        table_add_key(table, key);
    }
}

/* The columns of the GROUP BY of the SELECT that a token is in. A position there stands for a bare column of
 * the select list, so all of those count. */
static void add_grouping(const Reader *reader, guint token, GPtrArray *attributes)
{
    const SqlQuery *query = reader->query;
    guint select;
    while ((select = word_before(query, token, (const int[]){TOKEN(SELECT), 0})) == NO_TOKEN)
        if ((token = sql_token(query, token)->inside) == NO_TOKEN)
            return;
    SqlSpan outputs = clause_from(query, select + 1), clause = outputs;
    while (sql_kind(query, clause.end) != TOKEN(GROUP_P)) {
        if (!is_one_of(query, clause.end, CLAUSES) || sql_kind(query, clause.end) == TOKEN(SELECT))
            return;
        clause = clause_from(query, clause.end + 1);
    }
    g_ptr_array_extend(attributes, attributes_in(reader, clause_from(query, clause.end + 1)), NULL, NULL);
    for (guint i = outputs.first; i < outputs.end; i = sql_step(query, i))
        list_add(attributes, reader->attributes[i]);
}

/* DISTINCT, DISTINCT ON, PARTITION BY and GROUP BY each tell rows apart by some columns. */
static void read_key(const Reader *reader, guint token)
{
    const SqlQuery *query = reader->query;
    gboolean is_on = sql_kind(query, token + 1) == TOKEN(ON);
    SqlSpan span = is_on ? (SqlSpan){token + 2, sql_step(query, token + 2)} : clause_from(query, token + 1);
    GPtrArray *attributes = attributes_in(reader, span);
    reader->subject->has_cut |= is_on;
    if (sql_kind(query, token) == TOKEN(PARTITION)) {
        add_keys(reader->subject, attributes);
        if (sql_kind(query, span.end) == TOKEN(ORDER))
            g_ptr_array_extend(attributes, attributes_in(reader, clause_from(query, span.end + 1)), NULL,
                               NULL);
    } else if (sql_kind(query, token) == TOKEN(GROUP_P) || sql_kind(query, token - 1) == '(') {
        add_grouping(reader, token, attributes);
    }
    add_keys(reader->subject, attributes);
}

/* The equalities between the same two items of a FROM clause make one link. */
static void read_joins(const Reader *reader)
{
    Subject *subject = reader->subject;
    const SqlQuery *query = reader->query;
    GPtrArray *links = arena_list(subject->arena), *names = arena_list(subject->arena);
    for (guint one = 0; one < query->tokens->len; one++) {
        guint other = sql_equated_with(query, one);
        if (!reader->attributes[one] || other >= query->tokens->len || !reader->attributes[other])
            continue;
        Attribute *ends[] = {reader->attributes[one], reader->attributes[other]};
        for (int side = 0; side < 2; side++)
            if (ends[0]->table == ends[1]->table && !reader->tables[side ? other : one])
                ends[side] = subject_attribute(subject, ends[side]->name, ends[!side]->table) ?: ends[side];
        ends[1]->excludes |= sql_kind(query, sql_after_column(query, one)) == TOKEN(NOT);
        const char *aliases[] = {reader->mentions[one]->table ?: "", reader->mentions[other]->table ?: ""};
        gboolean turned = strcmp(aliases[0], aliases[1]) > 0;
        const char *name = SQL("%s %s %s %s", aliases[turned], aliases[!turned], ends[turned]->table->label,
                               ends[!turned]->table->label);
        guint index = names->len;
        if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, &index)) {
            list_add(names, name);
            list_add(links, ARENA_NEW(subject->arena, Link,
                                      .columns = {arena_list(subject->arena), arena_list(subject->arena)}));
        }
        const Link *link = links->pdata[index];
        if (!list_has(link->columns[0], ends[turned])) {
            list_add(link->columns[0], ends[turned]);
            list_add(link->columns[1], ends[!turned]);
        }
    }
    EACH (Link, link, links)
        subject_link(subject, link->columns[0], link->columns[1]);
}

/* The condition of a FILTER, or of a CASE within an aggregate: one that a group may have no row for. */
static void read_test(const Reader *reader, guint word)
{
    const SqlQuery *query = reader->query;
    SqlSpan span = {word + 1, word + 1};
    while (sql_kind(query, span.end) && sql_kind(query, span.end) != ')' &&
           sql_kind(query, span.end) != TOKEN(THEN))
        span.end = sql_step(query, span.end);
    if (sql_token(query, word)->inside + 2 >= word)
        add_term(reader, span, TERM_TEST);
}

/* A whole number that is compared with something other than a column, or that has a name. */
void read_group_sizes(Subject *subject, const char *text)
{
    g_autoptr(GRegex) sizes = g_regex_new(
        "(\\w*)\\W*[<>]=? *(\\d{1,4})\\b(?!\\.)|^(\\w+) *= *(\\d{1,4}) *(?:#|$)", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(sizes, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        int last = g_match_info_get_match_count(match) - 1;
        g_autofree char *name = g_match_info_fetch(match, last - 1);
        const char *number = arena_take(subject->arena, g_match_info_fetch(match, last));
        gboolean is_column = subject_attribute(subject, name, NULL) && !strstr(text, SQL("(%s)", name));
        if (!is_column && g_ascii_strtoull(number, NULL, 10) > 2)
            list_add_text_once(subject->group_sizes, number);
    }
}

static void read_query(Subject *subject, const SqlQuery *query)
{
    Reader reader = reader_of(subject, query);
    read_joins(&reader);
    for (guint i = 0; i < query->literals->len; i++) {
        read_constant(&reader, &g_array_index(query->literals, SqlLiteral, i));
        read_threshold(&reader, &g_array_index(query->literals, SqlLiteral, i));
    }
    for (guint i = 0; i < query->tokens->len; i++) {
        if (sql_is_word(query, i, TOKEN(WHERE)) && sql_kind(query, i - 1) != '(')
            read_where(&reader, clause_from(query, i + 1));
        else if (is_one_of(query, i, (const int[]){TOKEN(WHERE), TOKEN(WHEN), 0}))
            read_test(&reader, i);
        if (is_inequality(sql_kind(query, i)) || sql_kind(query, i) == '-')
            add_rivals(attributes_in(&reader, term_around(query, i)));
        if (is_one_of(query, i, (const int[]){TOKEN(COALESCE), TOKEN(GREATEST), TOKEN(LEAST), 0}))
            add_rivals(attributes_in(&reader, (SqlSpan){i, sql_step(query, i + 1)}));
        if (is_one_of(query, i, (const int[]){TOKEN(DISTINCT), TOKEN(PARTITION), TOKEN(GROUP_P), 0}) &&
            sql_kind(query, i + 1) != TOKEN(FROM))
            read_key(&reader, i);
    }
    g_autoptr(GArray) keys = sql_group_keys(query);
    for (guint i = 0; i < keys->len; i++)
        add_term(&reader, g_array_index(keys, SqlSpan, i), TERM_GROUP);
}

void clues_from_check(Subject *subject, const char *sql)
{
    g_autoptr(SqlQuery) query = sql_parse(sql);
    Reader reader = query->parsed ? reader_of(subject, query) : (Reader){0};
    for (guint i = 0; query->parsed && i < query->literals->len; i++)
        read_constant(&reader, &g_array_index(query->literals, SqlLiteral, i));
}

void clues_gather(Subject *subject)
{
    for (int i = 2; i-- > 0;) {
        EACH (SqlQuery, query, subject->versions[i]->queries) {
            read_query(subject, query);
            read_group_sizes(subject, query->text);
        }
        clues_from_script(subject, subject->versions[i]->recipe->script,
                          subject->versions[!i]->recipe->script);
    }
    link_tables_by_names(subject);
}
