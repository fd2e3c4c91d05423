#include "stages/compare/match/comparison.h"

#include "core/base/text.h"
#include "stages/compare/match/blocks.h"
#include "stages/compare/match/sentences.h"
#include "stages/compare/report/gist.h"
#include "stages/compare/report/prose.h"

Comparison *comparison_new(const Report *current, const Report *candidate, const Rules *rules)
{
    Comparison *comparison = g_new(Comparison, 1);
    *comparison = (Comparison){.rules = rules,
                               .current = current,
                               .candidate = candidate,
                               .differences = g_array_new(FALSE, FALSE, sizeof(Difference)),
                               .remarks = g_array_new(FALSE, FALSE, sizeof(Difference)),
                               .scratch = report_new(current->output, current->wording)};
    blocks_compare(comparison);
    sentences_compare(comparison);
    return comparison;
}

void comparison_free(Comparison *comparison)
{
    g_array_unref(comparison->differences);
    g_array_unref(comparison->remarks);
    report_free(comparison->scratch);
    g_free(comparison);
}

Difference *comparison_note(Comparison *comparison, DifferenceKind kind, const char *label,
                            const Value *current, const Value *candidate)
{
    Value none = value_of_number("", NAN);
    Difference difference = {.kind = kind,
                             .place = comparison->place,
                             .label = label,
                             .measure = current     ? current->name
                                        : candidate ? candidate->name
                                                    : "",
                             .current = current ? *current : none,
                             .candidate = candidate ? *candidate : none};
    GArray *notes = kind >= REMARK_WHOLE_NUMBER ? comparison->remarks : comparison->differences;
    g_array_append_val(notes, difference);
    return difference_at(notes, notes->len - 1);
}

static Value kept_text(Comparison *comparison, const char *text)
{
    return value_of_text("", text ? report_keep(comparison->scratch, text) : NULL);
}

void comparison_note_texts(Comparison *comparison, DifferenceKind kind, const char *label,
                           const char *current, const char *candidate)
{
    Value values[] = {kept_text(comparison, current), kept_text(comparison, candidate)};
    comparison_note(comparison, kind, label, &values[0], &values[1]);
}

void comparison_note_part(Comparison *comparison, DifferenceKind kind, const char *part, guint values)
{
    g_autofree char *count = text_count(values);
    g_autofree char *text = g_strdup_printf("%s of %s %s", part, count, values == 1 ? "value" : "values");
    Value value = kept_text(comparison, text);
    gboolean missing = kind == DIFFERENCE_MISSING;
    comparison_note(comparison, kind, "", missing ? &value : NULL, missing ? NULL : &value)->is_part = TRUE;
}

/* The candidate may print more digits of a rounded number, but not fewer. A whole number may be a count. */
static gboolean adds_digits(const Value *current, const Value *candidate)
{
    return current->unit != 1 && candidate->unit > 0 && candidate->unit < current->unit &&
           current->percent == candidate->percent && g_strcmp0(current->suffix, candidate->suffix) == 0 &&
           fabs(current->number - candidate->number) <= current->unit * 0.50001;
}

void comparison_check(Comparison *comparison, const char *label, const Value *current, const Value *candidate)
{
    if (current->text && candidate->text ? gists_equal(current->text, candidate->text)
                                         : adds_digits(current, candidate))
        return;
    if (!values_agree(current, candidate, comparison->rules->tolerance))
        comparison_note(comparison, DIFFERENCE_VALUE, label, current, candidate);
    else if (values_are_other_wholes(current, candidate))
        comparison_note(comparison,
                        comparison->rules->exact_whole_numbers ? DIFFERENCE_VALUE : REMARK_WHOLE_NUMBER,
                        label, current, candidate);
}

typedef struct {
    gboolean data, number; /* the name has one that the other name lacks */
} Lacks;

static Lacks find_lacks(const Comparison *comparison, const GArray *values, const GArray *others)
{
    Lacks lacks = {FALSE, FALSE};
    for (guint i = 0; i < values->len; i++) {
        const Value *value = value_at(values, i);
        gboolean found = FALSE;
        for (guint j = 0; j < others->len && !found; j++)
            found = values_agree(value, value_at(others, j), comparison->rules->tolerance) &&
                    !values_are_other_wholes(value, value_at(others, j));
        lacks.data |= !found && !value->optional;
        lacks.number |= !found && !value->text;
    }
    return lacks;
}

/* Both recipes know both names, so it is the data that chose between them. */
static gboolean are_alternatives(const Rules *rules, const char *first, const char *second)
{
    return *first && *second && wording_has_literal(rules->current, first) &&
           wording_has_literal(rules->current, second) && wording_has_literal(rules->candidate, first) &&
           wording_has_literal(rules->candidate, second);
}

typedef enum {
    NAME_KEPT,
    NAME_REWORDED,
    NAME_OF_OTHER_DATA
} NameChange;

static NameChange find_change(Comparison *comparison, const char *current, const char *candidate)
{
    Prose prose = {comparison->scratch->strings, comparison->current->wording, NULL};
    g_autoptr(GArray) ours = g_array_new(FALSE, FALSE, sizeof(Value));
    g_autoptr(GArray) theirs = g_array_new(FALSE, FALSE, sizeof(Value));
    g_autofree char *our_pattern = prose_split(&prose, current, ours);
    g_autofree char *their_pattern = prose_split(&prose, candidate, theirs);
    Lacks lost = find_lacks(comparison, ours, theirs), gained = find_lacks(comparison, theirs, ours);
    if (lost.data || gained.data || (lost.number && gained.number))
        return NAME_OF_OTHER_DATA;
    return !g_str_equal(our_pattern, their_pattern) && *current && *candidate ? NAME_REWORDED : NAME_KEPT;
}

void comparison_check_names(Comparison *comparison, const char *what, const char *current,
                            const char *candidate)
{
    if (g_ascii_strcasecmp(current, candidate) == 0 || gists_equal(current, candidate))
        return;
    NameChange change = find_change(comparison, current, candidate);
    if (change == NAME_OF_OTHER_DATA || are_alternatives(comparison->rules, current, candidate))
        comparison_note_texts(comparison, DIFFERENCE_NAME, what, current, candidate);
    else if (change == NAME_REWORDED)
        comparison_note_texts(comparison, REMARK_RENAMED, what, current, candidate);
}

void comparison_check_data_in_names(Comparison *comparison, const char *what, const char *current,
                                    const char *candidate)
{
    if (find_change(comparison, current, candidate) == NAME_OF_OTHER_DATA)
        comparison_note_texts(comparison, DIFFERENCE_NAME, what, current, candidate);
}
