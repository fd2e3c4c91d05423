#include "stages/compare/match/stated.h"

struct Stated {
    GArray *numbers; /* of Value, sorted */
    GHashTable *words;
};

static void add_words(Stated *stated, const char *text)
{
    g_autofree GStrv words = words_of(text);
    for (char **word = words; *word; word++)
        g_hash_table_add(stated->words, *word);
}

static void add_sentence(Stated *stated, const Sentence *sentence)
{
    add_words(stated, sentence->text);
    for (guint i = 0; i < sentence->values->len; i++) {
        const Value *value = value_at(sentence->values, i);
        if (value->text)
            g_hash_table_add(stated->words, g_strdup(value->text));
        else
            g_array_append_vals(stated->numbers, value, 1);
    }
}

Stated *stated_new(const Report *report)
{
    Stated *stated = g_new(Stated, 1);
    *stated = (Stated){g_array_new(FALSE, FALSE, sizeof(Value)),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    for (guint i = 0; i < report->sentences->len; i++)
        add_sentence(stated, sentence_at(report, i));
    values_sort(stated->numbers);
    return stated;
}

void stated_free(Stated *stated)
{
    g_array_unref(stated->numbers);
    g_hash_table_unref(stated->words);
    g_free(stated);
}

static gboolean has_text(const Stated *stated, const char *text)
{
    if (g_hash_table_contains(stated->words, text))
        return TRUE;
    g_auto(GStrv) words = words_of(text);
    for (char **word = words; *word; word++)
        if (g_ascii_isdigit(**word) || !g_hash_table_contains(stated->words, *word))
            return FALSE;
    return TRUE;
}

const Value *stated_find(const Stated *stated, const Value *value, Tolerance tolerance)
{
    if (value->text)
        return has_text(stated, value->text) ? value : NULL;
    return values_find(stated->numbers, value, tolerance);
}
