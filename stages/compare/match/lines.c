#include "stages/compare/match/lines.h"

#include "stages/compare/match/pairing.h"

enum {
    MOST_TRIED = 40000 /* pairs of reworded sentences */
};

static void line_clear(gpointer line)
{
    g_strfreev(((Line *)line)->words);
}

GArray *lines_new(const Report *report)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(Line));
    g_array_set_clear_func(lines, line_clear);
    for (guint i = 0; i < report->sentences->len; i++) {
        Line line = {sentence_at(report, i), i > 0 ? sentence_at(report, i - 1) : NULL,
                     i + 1 < report->sentences->len ? sentence_at(report, i + 1) : NULL, NULL, NULL};
        if (!line.sentence->numbers_only || line.sentence->values->len)
            g_array_append_val(lines, line);
    }
    return lines;
}

static char *by_text(const Line *line)
{
    return g_strdup(line->sentence->text);
}

static char *by_pattern(const Line *line)
{
    const Sentence *sentence = line->sentence;
    return g_strdup_printf("%u %s", sentence->values->len, sentence->pattern);
}

/* The items of a list, "ATL: 120", are told apart by their labels. */
static char *by_labels(const Line *line)
{
    const Sentence *sentence = line->sentence;
    GString *key = g_string_new(sentence->pattern);
    for (guint i = 0; i < sentence->values->len; i++)
        g_string_append_printf(
            key, "\n%s", value_at(sentence->values, i)->text ? value_at(sentence->values, i)->text : "");
    return g_string_free(key, FALSE);
}

static char *by_section_and_text(const Line *line)
{
    return g_strconcat(line->sentence->section, "\n", line->sentence->text, NULL);
}

static char *by_section_and_labels(const Line *line)
{
    g_autofree char *labels = by_labels(line);
    return *line->sentence->section ? g_strconcat(line->sentence->section, "\n", labels, NULL) : NULL;
}

/* A value on a line of its own is known by the captions around it. */
static char *by_captions(const Line *line)
{
    if (!g_str_equal(line->sentence->pattern, "{}") || (!line->before && !line->after) ||
        (line->before && line->before->values->len) || (line->after && line->after->values->len))
        return NULL;
    return g_strconcat(line->before ? line->before->text : "", "\n", line->after ? line->after->text : "",
                       NULL);
}

/* The last resort, so that "↑ 6%" meets "↓ 6%" even among others like it. */
static char *by_values(const Line *line)
{
    const GArray *values = line->sentence->values;
    GString *key = g_string_new(NULL);
    for (guint i = 0; i < values->len; i++)
        if (!value_at(values, i)->optional)
            g_string_append_printf(key, "%g %s\n", value_at(values, i)->number,
                                   value_at(values, i)->text ? value_at(values, i)->text : "");
    return g_string_free(key, !key->len);
}

/* A line whose key is NULL is passed over. */
static void pair_by(GArray *current, GArray *candidate, char *(*key_of)(const Line *))
{
    g_autoptr(GHashTable) waiting =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);
    for (guint i = 0; i < candidate->len; i++) {
        Line *line = line_at(candidate, i);
        g_autofree char *key = line->partner ? NULL : key_of(line);
        if (key && !g_hash_table_contains(waiting, key))
            g_hash_table_insert(waiting, g_strdup(key), g_queue_new());
        if (key)
            g_queue_push_tail(g_hash_table_lookup(waiting, key), line);
    }
    for (guint i = 0; i < current->len; i++) {
        Line *line = line_at(current, i);
        g_autofree char *key = line->partner ? NULL : key_of(line);
        GQueue *queue = key ? g_hash_table_lookup(waiting, key) : NULL;
        if (queue && (line->partner = g_queue_pop_head(queue)))
            line->partner->partner = line;
    }
}

static GPtrArray *list_single(GArray *lines)
{
    GPtrArray *single = g_ptr_array_new();
    for (guint i = 0; i < lines->len; i++)
        if (!line_at(lines, i)->partner)
            g_ptr_array_add(single, line_at(lines, i));
    return single;
}

/* Its wording and its labels. */
static GStrv words_in(Line *line)
{
    g_autofree char *key = line->words ? NULL : by_labels(line);
    if (key)
        line->words = words_of(key);
    return line->words;
}

static double likeness(Line *a, Line *b)
{
    double alike = words_likeness(words_in(a), words_in(b));
    /* "Status: good" and "Status: bad" share only half their words. */
    return alike == 0 && a->words[0] && b->words[0] && g_str_equal(a->words[0], b->words[0]) &&
                   g_strv_length(a->words) <= 3 && g_strv_length(b->words) <= 3 && !a->sentence->values->len
               ? 0.1
               : alike;
}

/* NULL if none is like it, or two are equally so. */
static Line *most_alike(Line *line, const GPtrArray *others)
{
    Line *best = NULL;
    double highest = 0;
    for (guint i = 0; i < others->len; i++) {
        double alike = likeness(line, others->pdata[i]);
        if (alike >= highest && alike > 0)
            best = alike > highest ? others->pdata[i] : NULL;
        highest = MAX(highest, alike);
    }
    return best;
}

static void pair_reworded(GArray *current, GArray *candidate)
{
    g_autoptr(GPtrArray) ours = list_single(current);
    g_autoptr(GPtrArray) theirs = list_single(candidate);
    for (guint i = 0; (guint64)ours->len * theirs->len <= MOST_TRIED && i < ours->len; i++) {
        Line *line = ours->pdata[i], *other = most_alike(line, theirs);
        if (ours->len == 1 && theirs->len == 1)
            other = theirs->pdata[0];
        else if (!other || most_alike(other, ours) != line)
            continue;
        line->partner = other;
        other->partner = line;
    }
}

/* Place counts before value, so that two values which changed places are not each found where they went. */
void lines_pair(GArray *current, GArray *candidate)
{
    char *(*const keys[])(const Line *) = {by_captions, by_section_and_text, by_section_and_labels,
                                           by_text,     by_labels,           by_pattern};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        pair_by(current, candidate, keys[i]);
    pair_reworded(current, candidate);
    pair_by(current, candidate, by_values);
}
