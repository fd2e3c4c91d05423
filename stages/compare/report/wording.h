/* Tells an author's words from the data's. A word in a report that no script or query holds can only have
 * come from the data. Case is ignored throughout. */
#pragma once

#include <glib.h>

typedef struct Wording Wording;

Wording *wording_new(void);
void wording_free(Wording *wording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Wording, wording_free)

/* Adds a script or a query. */
void wording_add(Wording *wording, const char *source);

gboolean wording_has_number(const Wording *wording, double number);

/* Whether it holds each word of the first `length` bytes of `text`, or of all of it for -1. */
gboolean wording_has_words(const Wording *wording, const char *text, gssize length);

/* Whether it holds the text as it stands, and whether between quotes of its own. */
gboolean wording_has_phrase(const Wording *wording, const char *phrase);
gboolean wording_has_literal(const Wording *wording, const char *phrase);

/* Whether it holds both the words and the phrase. Most text from the data is ruled out without a search. */
gboolean wording_spells_out(const Wording *wording, const char *phrase);

/* Whether a regular expression, written in lower case, matches any of it. */
gboolean wording_matches(const Wording *wording, const char *pattern);

/* Whether the first line that holds the phrase, if it is no comment, is in the other source too. */
gboolean wording_share_line(const Wording *wording, const Wording *other, const char *phrase);

/* Whether a line picks one of two quoted texts by a condition, as in `"red" if late else "green"`, and not
 * just by its place in a list. */
gboolean wording_chooses_between(const Wording *wording, const char *first, const char *second);

/* The bytes of the word at the start of `text`: letters and digits, or one ideograph. 0 if there is none. */
size_t word_length(const char *text);

/* The words of a text in lower case. */
GStrv words_of(const char *text);

/* Whether `part` stands in `text` as whole words. */
gboolean words_contain(const char *text, const char *part);
