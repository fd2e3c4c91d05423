/* One output as its reader sees it: panels and tables of labelled marks, and sentences. */
#pragma once

#include "stages/compare/report/bins.h"
#include "stages/compare/report/spelling.h"
#include "stages/compare/report/wording.h"

enum {
    /* Past this many in one output, the rest is listed as unread. Text and raw rows count by what they cost.
     */
    REPORT_VALUES = 2000000
};

/* Joins the row and the column in a cell's label. */
#define LABEL_CROSS " × "
/* The look of a table's cell that has no style. Every cell's look ends so. */
#define CELL_PLAIN "|"
/* Starts a style that Plotly chose, where the author chose none. */
#define STYLE_AUTOMATIC '~'

/* A bar, point, slice, cell, box or table row. */
typedef struct {
    Label label;
    const char *series; /* the name of its series */
    const char *name;   /* a point's hover name, by which people know it; or NULL */
    const char *style;  /* equal for marks that look alike */
    Value *values;
    guint count;
    gboolean optional : 1; /* an empty bin or a fixed guide: the other report need not have it */
    gboolean ticked : 1;   /* its label is the axis's tick text, not its position */
    gboolean on_map : 1;   /* its position is a longitude */
} Mark;

typedef struct {
    const char *name;
    gboolean unlisted; /* no legend shows its name */
    GArray *marks;
    Bins bins; /* a histogram's; else their size is 0 */
    /* Of a histogram that leaves its bins to Plotly: equal for equal observations. Else 0. */
    double fingerprint;
    gboolean is_line, doubles_back;
} Series;

typedef enum {
    BLOCK_CHART,
    BLOCK_TABLE,  /* one series, whose marks have a value for each column */
    BLOCK_GUIDES, /* a figure's reference lines, bands and pointers */
    BLOCK_KINDS
} BlockKind;

/* A panel of a figure in one of its frames, or a table. */
typedef struct {
    BlockKind kind;
    const char *name;              /* the figure's title, then `panel` */
    const char *panel;             /* the panel's own title and its frame's; may be empty */
    guint figure;                  /* its figure's or table's place on the page, from 1 */
    gboolean is_grid;              /* labels are "ROW × COLUMN" */
    gboolean is_parts;             /* a pie or a tree, whose colours only tell its parts apart */
    const char *x_title, *y_title; /* where both axes measure something; else NULL */
    GPtrArray *series;
    GHashTable *series_by_name;
    GPtrArray *columns; /* a table's headings, each unique */
} Block;

typedef struct {
    const char *text;
    const char *section; /* the heading that it stands under; "" for a heading */
    const char *pattern; /* with "{}" for each value */
    GArray *values;
    gboolean numbers_only;       /* an axis title, whose words a library may have made up */
    const char *look;            /* the classes and styles of the elements around and in it; or NULL */
    guint rank;                  /* the number in front of a list's item; else 0 */
    gboolean in_ranking;         /* its list is in an order that the data decides */
    guint list;                  /* the same for the items of one numbered list, from 1; else 0 */
    guint first_tied, last_tied; /* the ranks that it and its equals hold */
} Sentence;

/* Something on the page that could not be read. */
typedef struct {
    const char *what; /* "an image" */
    guint digest;
} Unread;

typedef struct {
    const char *output;
    const Wording *wording;
    GPtrArray *blocks;
    GArray *sentences, *unread;
    GStringChunk *strings;
    const char *heading; /* the latest, while the page is being read */
    guint figures, values;
} Report;

/* `wording` must outlive it. */
Report *report_new(const char *output, const Wording *wording);
void report_free(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

/* A copy that lasts as long as the report. */
const char *report_keep(Report *report, const char *text);

Block *report_add_block(Report *report, BlockKind kind, const char *title, const char *panel);
void report_add_sentence(Report *report, const char *text, gboolean numbers_only);
void report_add_unread(Report *report, const char *what, const char *content);

/* Whether REPORT_VALUES is reached. Readers stop when it is. */
gboolean report_is_full(const Report *report);

/* Once all is added: drops empty blocks, and finds the values in the sentences. */
void report_finish(Report *report);

Series *series_new(const char *name);

/* Copies the mark and its values, but no string. */
void series_add(Report *report, Series *series, const Mark *mark);

/* Takes the series over. Its marks join any series of the same name. */
void block_adopt(Block *block, Series *series);
guint block_count_marks(const Block *block);

static inline Mark *mark_at(const GArray *marks, guint index)
{
    return &g_array_index(marks, Mark, index);
}

static inline Value *value_at(const GArray *values, guint index)
{
    return &g_array_index(values, Value, index);
}

static inline Sentence *sentence_at(const Report *report, guint index)
{
    return &g_array_index(report->sentences, Sentence, index);
}

/* Its first value as a number, else NAN. */
static inline double mark_number(const Mark *mark)
{
    return mark->count ? mark->values[0].number : NAN;
}
