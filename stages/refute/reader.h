/* Finds its way about one query by its tokens, for clues.c and rankings.c. */
#pragma once

#include "postgres/sql/keys.h"
#include "stages/refute/subject.h"

/* One query, with the column that starts at each token. */
typedef struct {
    Subject *subject;
    const SqlQuery *query;
    const SqlColumn **mentions;
    Attribute **attributes;  /* NULL also where a mention is of no table's column */
    const SqlTable **tables; /* NULL where the attribute is a guess by name */
} Reader;

Reader reader_of(Subject *subject, const SqlQuery *query);

/* The words that start a clause. Like every list of words here, it ends in 0. */
extern const int CLAUSES[];

gboolean is_one_of(const SqlQuery *query, guint token, const int *words);
gboolean is_inequality(int kind);
gboolean is_and_of_between(const SqlQuery *query, guint token);

/* Whether the token, which may be NO_TOKEN, is the open bracket of a call of that function. */
gboolean is_call(const SqlQuery *query, guint bracket, const char *function);

/* The nearest such word before the token, within its brackets, or NO_TOKEN. */
guint word_before(const SqlQuery *query, guint token, const int *words);

/* The comparison or list item around a token, within its brackets. */
SqlSpan term_around(const SqlQuery *query, guint token);

/* From `first` to the next clause. */
SqlSpan clause_from(const SqlQuery *query, guint first);

const char *text_of(const Reader *reader, SqlSpan span);
GPtrArray *attributes_in(const Reader *reader, SqlSpan span);

/* The span as SQL on one table's own columns, with no qualifiers. NULL if it reads anything else. */
const char *on_one_table(const Reader *reader, SqlSpan span, Table **table);

/* The query's leading "WITH ... ", which a part of it needs in order to run alone, or "". */
const char *with_clause(const Reader *reader);
