/* Tells an author's words from the data's: a word in a report that neither the script nor a query holds can
 * only have come from the data. Case is ignored. A NULL Wording holds every word, and no number. */
#pragma once

#include <glib.h>

typedef struct Wording Wording;

Wording *wording_new(void);
void wording_free(Wording *wording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Wording, wording_free)

/* Adds a script or a query. */
void wording_add(Wording *wording, const char *source);

gboolean wording_has_number(const Wording *wording, double number);

/* Whether the recipe has each word in the first `length` bytes of `text`, or in all of `text` if that is
 * -1. */
gboolean wording_has_words(const Wording *wording, const char *text, gssize length);

/* Whether a regular expression, written in lower case, matches anywhere in the recipe's code. */
gboolean wording_matches(const Wording *wording, const char *pattern);

/* The bytes of the word at the start of `text`: letters and digits, or one ideograph. 0 if there is none. */
size_t word_length(const char *text);

/* The words of `text`, in lower case. */
GStrv words_of(const char *text);

/* The first place where `word` stands apart from letters and digits, or NULL. In scripts that have no spaces
 * it may stand anywhere. */
const char *words_find(const char *text, const char *word, gboolean any_case);
