#include "report/explain/contrast.h"

#include <string.h>

#include "core/base/text.h"
#include "report/document/markup.h"
#include "report/normal/chart.h"

enum {
    BEFORE = 40, /* bytes of source that are quoted around a difference */
    AFTER = 80,
    ITEMS_SHOWN = 8
};

#define KEEP_THE_DRAWING                                                                                     \
    "change only how the data is got. Keep the drawing code as it is, and give it the rows in the same "     \
    "order."

static const struct {
    const char *kind;
    Code code;
    const char *hint;
} CAUSES[] = {
    {"value", CODE_VALUE_DIFFERS, NULL},
    {"name", CODE_LABELS_DIFFER,
     "name each series after the data that it shows, spelled as the current version does."},
    {"highlight", CODE_HIGHLIGHT_DIFFERS,
     "the values agree, but other marks stand out. Pick marks by their values, not by their place in the "
     "rows."},
    {"presentation", CODE_PRESENTATION_DIFFERS,
     "the same things come in another order. Sort as the current version does: pandas' groupby sorts by its "
     "keys, as ORDER BY "
     "with COLLATE \"C\" does, and a top N needs the same tie-break."},
    {"presentation", CODE_PRESENTATION_DIFFERS,
     "a picture is compared by its bytes, so its numbers, their order or its look may be what differs: open "
     "both reports. "
     "Do not round, and " KEEP_THE_DRAWING},
    {"presentation", CODE_PRESENTATION_DIFFERS, KEEP_THE_DRAWING},
};

/* The rows of CAUSES, the gravest first. */
typedef enum {
    CAUSE_VALUE,
    CAUSE_NAME,
    CAUSE_HIGHLIGHT,
    CAUSE_ORDER,
    CAUSE_PICTURE,
    CAUSE_LOOK,
} Cause;

static gboolean matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

static gboolean in_element(const Document *page, guint token, const char *name)
{
    for (token = MIN(token + 1, page->tokens->len); token-- > 0;)
        if (tag_is(document_token(page, token), name))
            return document_token(page, token)->kind == TOKEN_START_TAG;
    return FALSE;
}

static int order_texts(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static gboolean same_items(GPtrArray *ours, GPtrArray *theirs)
{
    g_ptr_array_sort(ours, order_texts);
    g_ptr_array_sort(theirs, order_texts);
    for (guint i = 0; ours->len == theirs->len && i < ours->len; i++)
        if (!g_str_equal(ours->pdata[i], theirs->pdata[i]))
            return FALSE;
    return ours->len == theirs->len;
}

static char *side_text(const Side *side)
{
    return side->value ? json_line(side->value) : g_strndup(side->token->text, side->token->length);
}

/* Whether the differences that `counts` picks only move things from one place to another. */
static gboolean only_move_things(const GArray *differences, gboolean (*counts)(const Difference *))
{
    g_autoptr(GPtrArray) ours = g_ptr_array_new_with_free_func(g_free),
                         theirs = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < differences->len; i++) {
        const Difference *difference = difference_at(differences, i), *last = i ? difference - 1 : NULL;
        if (difference->kind == DIFFERENCE_STRUCTURE || !counts(difference) ||
            (last && last->token == difference->token && g_str_equal(last->path, difference->path)))
            continue;
        g_ptr_array_add(ours, side_text(&difference->current));
        g_ptr_array_add(theirs, side_text(&difference->candidate));
    }
    return ours->len && same_items(ours, theirs);
}

static gboolean is_label(const Difference *difference)
{
    return difference->current.token->kind == TOKEN_TEXT ||
           (difference->current.value && difference->candidate.value &&
            matches("(\\.(x|y|labels|ids|theta)|" CATEGORY_ORDER
                    "|\\.cells\\.values\\[\\d+\\])\\[\\d+\\]$|\\]\\.name$|\\.datasets\\.",
                    difference->path));
}

static gboolean is_style_of_one_mark(const Difference *difference)
{
    const Token *token = difference->current.token;
    return (token->kind == TOKEN_START_TAG && !tag_is(token, "div") &&
            !memmem(token->text, token->length, " id=", 4)) ||
           (difference->current.value && difference->candidate.value &&
            matches("\\.(color|colors|opacity|symbol|shape|pull|width)(\\[\\d+\\])+$", difference->path));
}

/* A list in a script holds values unless it is a setting: one under a key other than "data" that holds
 * objects, as a list of datasets does, or up to four numbers, as a dash or a margin does. */
static gboolean in_list_of_values(const Document *page, const Token *number)
{
    const char *open = number->text;
    for (int depth = 1; depth; depth += (*open == ']') - (*open == '['))
        if (open == page->source || *--open == ';')
            return FALSE;
    const char *start = open - MIN(open - page->source, BEFORE);
    g_autofree char *before = g_strndup(start, (size_t)(open - start)), *list = g_strndup(open, AFTER);
    return !matches("(?<!\\bdata|\\bdata[\"']):\\s*$", before) ||
           !matches("^\\[\\s*(\\{|([^][,]*,){0,3}[^][,]*\\])", list);
}

static Cause cause_of(const Verdict *verdict, const Difference *difference)
{
    const Side *ours = &difference->current, *theirs = &difference->candidate;
    const Token *token = ours->token;
    if (token && (memmem(token->text, token->length, "data:image/", strlen("data:image/")) ||
                  in_element(verdict->current, difference->token, "svg")))
        return CAUSE_PICTURE;
    if (difference->kind == DIFFERENCE_STRUCTURE)
        return CAUSE_LOOK;
    /* pandas' styled tables name the cell in their style sheet. */
    if (token->kind == TOKEN_STYLE && difference->kind == DIFFERENCE_PRINTED &&
        ours->printed.text > token->text + 4 &&
        (memcmp(ours->printed.text - 4, "_row", 4) == 0 || memcmp(ours->printed.text - 4, "_col", 4) == 0))
        return CAUSE_HIGHLIGHT;
    /* The next three cases are values that no chart's facts hold: a list in another library's script, a form
     * control or progress bar, and the data of a button, a reference line or a hover. */
    if (token->kind == TOKEN_NUMBER && in_list_of_values(verdict->current, token))
        return CAUSE_VALUE;
    if (token->kind == TOKEN_START_TAG && difference->kind == DIFFERENCE_PRINTED &&
        (tag_is(token, "input") || tag_is(token, "progress") || tag_is(token, "meter")))
        return CAUSE_VALUE;
    if (ours->value && theirs->value && json_typeof(ours->value) == json_typeof(theirs->value) &&
        !json_is_array(ours->value) &&
        matches("\\.args\\[0\\]\\.[xyz]\\[|\\.shapes\\[\\d+\\]\\.[xy][01]$|\\.customdata\\[",
                difference->path))
        return CAUSE_VALUE;
    if (json_string_length(ours->value) && json_string_length(theirs->value) &&
        matches("^(\\.data)?\\[\\d+\\]\\.name$", difference->path))
        return CAUSE_NAME;
    return CAUSE_LOOK;
}

static json_t *quote_source(const Document *page, const Token *token, size_t offset)
{
    if (!token)
        return NULL;
    const char *at = token->text + offset, *start = MAX(at - MIN(offset, BEFORE), page->source);
    g_autofree char *text = g_utf8_make_valid(start, MIN(at + AFTER, token->text + token->length) - start);
    /* Leaves out what normal/element_ids.c put in the place of an id. */
    g_autoptr(GString) shown = g_string_new(g_strstrip(text));
    g_string_replace(shown, "\x1a", "", 0);
    return json_string(shown->str);
}

static json_t *quote_data(const Side *side, gboolean whole_list, size_t index)
{
    const json_t *value = whole_list ? side->list : side->value;
    if (json_array_size(value) <= ITEMS_SHOWN && !(whole_list && value))
        return json_deep_copy(value);
    json_t *items = json_array();
    size_t start = json_array_size(value) > ITEMS_SHOWN ? index : 0;
    for (size_t i = start; i < MIN(start + ITEMS_SHOWN, json_array_size(value)); i++)
        json_array_append(items, json_array_get(value, i));
    return items;
}

static char *describe_figure(const Document *page, const Token *token, const char **root)
{
    *root = json_is_array(token->data) ? "data" : "";
    for (guint i = 0; i < page->figures->len; i++) {
        const Figure *figure = document_figure(page, i);
        if (token->data != figure->traces && token->data != figure->layout && token->data != figure->frames &&
            json_object_get(token->data, "data") != figure->traces)
            continue;
        *root = token->data == figure->layout ? "layout" : token->data == figure->frames ? "frames" : *root;
        g_autofree char *title =
            text_one_line(json_text_or(json_object_get(figure->layout, "title"), "text", ""), 70);
        return *title ? g_strdup_printf("figure \"%s\"", title) : g_strdup_printf("figure %u", i + 1);
    }
    return g_strdup("a chart's settings");
}

static void add_in_data(Contrasts *contrasts, const Verdict *verdict, const Difference *difference,
                        Cause cause)
{
    const char *root;
    g_autofree char *where = describe_figure(verdict->current, difference->current.token, &root);
    g_autofree char *path = g_strconcat(root, difference->path + (!*root && *difference->path == '.'), NULL);
    gboolean whole_list =
        cause != CAUSE_VALUE && difference->current.list && !json_is_object(difference->current.value);
    size_t index = whole_list ? g_ascii_strtoull(strrchr(path, '[') + 1, NULL, 10) : 0;
    if (whole_list)
        *strrchr(path, '[') = '\0';
    const Contrast *last = contrasts->list->len ? contrast_at(contrasts, contrasts->list->len - 1) : NULL;
    if (!last || !g_str_equal(last->where, where) || g_strcmp0(last->label, path) != 0)
        contrasts_add(contrasts,
                      (Contrast){.kind = CAUSES[cause].kind,
                                 .where = where,
                                 .label = path,
                                 .current = quote_data(&difference->current, whole_list, index),
                                 .candidate = quote_data(&difference->candidate, whole_list, index)});
}

static void add_in_source(Contrasts *contrasts, const Verdict *verdict, const Difference *difference,
                          Cause cause)
{
    const Token *ours = difference->current.token, *theirs = difference->candidate.token;
    size_t same = 0;
    while (ours && theirs && same < MIN(ours->length, theirs->length) &&
           ours->text[same] == theirs->text[same])
        same++;
    guint line = 1;
    for (const char *at = verdict->current->source; ours && at < ours->text + same; at++)
        line += *at == '\n';
    g_autofree char *label = ours ? g_strdup_printf("line %u", line) : g_strdup("at the end");
    gboolean numbers = cause == CAUSE_VALUE && ours && theirs && ours->kind == TOKEN_NUMBER;
    contrasts_add(contrasts,
                  (Contrast){.kind = CAUSES[cause].kind,
                             .where = cause == CAUSE_PICTURE ? "a picture" : "the page's source",
                             .label = label,
                             .current = numbers ? json_real(g_ascii_strtod(ours->text, NULL))
                                                : quote_source(verdict->current, ours, same),
                             .candidate = numbers ? json_real(g_ascii_strtod(theirs->text, NULL))
                                                  : quote_source(verdict->candidate, theirs, same)});
}

void contrast_source(Contrasts *contrasts, const Verdict *verdict)
{
    enum {
        MAX_LISTED = 40
    };
    const GArray *differences = verdict->differences;
    gboolean reordered = only_move_things(differences, is_label),
             moved = only_move_things(differences, is_style_of_one_mark);
    Cause causes[MAX_LISTED], gravest = CAUSE_LOOK;
    for (guint i = 0; i < MIN(differences->len, MAX_LISTED); i++) {
        const Difference *difference = difference_at(differences, i);
        gboolean aligned = difference->kind != DIFFERENCE_STRUCTURE;
        causes[i] = cause_of(verdict, difference);
        if (reordered && causes[i] != CAUSE_PICTURE)
            causes[i] = aligned && is_label(difference) ? CAUSE_ORDER : CAUSE_LOOK;
        else if (moved && causes[i] != CAUSE_PICTURE && aligned && is_style_of_one_mark(difference))
            causes[i] = CAUSE_HIGHLIGHT;
        gravest = MIN(gravest, causes[i]);
    }
    for (guint i = 0; i < MIN(differences->len, MAX_LISTED); i++) {
        const Difference *difference = difference_at(differences, i);
        gboolean in_data =
            difference->kind != DIFFERENCE_STRUCTURE && difference->current.token->kind == TOKEN_DATA;
        if (causes[i] == gravest && (in_data || !i || difference[-1].token != difference->token) &&
            !(gravest == CAUSE_PICTURE && contrasts->list->len))
            (in_data ? add_in_data : add_in_source)(contrasts, verdict, difference, gravest);
    }
    contrasts->code = CAUSES[gravest].code;
    contrasts->hint = CAUSES[gravest].hint;
    contrasts->only_order = gravest == CAUSE_ORDER;
}
