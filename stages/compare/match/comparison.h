/* Sets the candidate's report against the current version's. docs/comparison.md gives the rules. */
#pragma once

#include "core/facts/facts.h"
#include "stages/compare/report/report.h"

typedef struct {
    Tolerance tolerance;
    gboolean exact_whole_numbers;
    const Wording *current, *candidate; /* each recipe's own */
} Rules;

typedef enum {
    DIFFERENCE_VALUE,
    DIFFERENCE_MISSING, /* only the current version shows it */
    DIFFERENCE_EXTRA,
    DIFFERENCE_HIGHLIGHT,
    DIFFERENCE_NAME, /* a series, column or panel is named after other data */
    /* The rest are worth a warning, and no more. */
    REMARK_WHOLE_NUMBER,
    REMARK_TIE,
    REMARK_RENAMED,
    REMARK_LINE_ORDER,
    REMARK_UNCHECKED, /* it stands where the current version shows something that cannot be read */
} DifferenceKind;

typedef struct {
    FactSource source;
    guint figure;       /* as in Block; 0 for text */
    const char *title;  /* the block's name; for text, the current version's sentence */
    const char *series; /* for text, the sentence's pattern */
    const char *quote;  /* for text, the candidate's sentence */
    guint size;         /* the marks that the current version has here */
} Place;

typedef struct {
    DifferenceKind kind;
    Place place;
    const char *label, *measure; /* may be empty */
    Value current, candidate;    /* missing on the side that lacks it */
    gboolean is_part;            /* all of a figure, series or column is missing or extra */
} Difference;

typedef struct {
    const Rules *rules;
    const Report *current, *candidate;
    GArray *differences, *remarks; /* of Difference */
    Report *scratch;               /* owns what matching makes */
    Place place;                   /* where matching has got to */
    guint choices_tried;           /* by highlights_check_choice() */
} Comparison;

/* The rules and both reports must outlive it. */
Comparison *comparison_new(const Report *current, const Report *candidate, const Rules *rules);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

static inline Difference *difference_at(const GArray *differences, guint index)
{
    return &g_array_index(differences, Difference, index);
}

/* For the matchers. Each notes something at the comparison's place. Either value may be NULL. */
Difference *comparison_note(Comparison *comparison, DifferenceKind kind, const char *label,
                            const Value *current, const Value *candidate);
void comparison_note_texts(Comparison *comparison, DifferenceKind kind, const char *label,
                           const char *current, const char *candidate);

/* Notes a whole figure, series or column that one side lacks, such as "a series of 12 values". */
void comparison_note_part(Comparison *comparison, DifferenceKind kind, const char *part, guint values);

/* What only the candidate shows cannot be judged if it may have replaced something that cannot be read. */
static inline DifferenceKind comparison_kind_of_extra(const Comparison *comparison)
{
    return comparison->current->unread->len > comparison->candidate->unread->len ? REMARK_UNCHECKED
                                                                                 : DIFFERENCE_EXTRA;
}

/* Notes two values that should be equal if they are not. */
void comparison_check(Comparison *comparison, const char *label, const Value *current,
                      const Value *candidate);

/* Notes a series, column or panel whose name changed: a difference if the data in the name did. */
void comparison_check_names(Comparison *comparison, const char *what, const char *current,
                            const char *candidate);

/* The same for two texts whose wording is expected to differ. */
void comparison_check_data_in_names(Comparison *comparison, const char *what, const char *current,
                                    const char *candidate);
