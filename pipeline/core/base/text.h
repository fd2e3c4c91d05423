/* Text for people. Every function returns a new string unless it says otherwise. */
#pragma once

#include <glib.h>

/* 1234567 as "1,234,567". */
char *text_count(gint64 count);

/* "1 job", "1,200 jobs". */
char *text_amount(gint64 count, const char *noun);

/* Valid UTF-8 that cannot drive a terminal: control and direction-override characters other than newline
 * and tab are spelled out, as \x1b or \u202e. */
char *text_printable(const char *text);

/* As text_printable(), but on one line, and cut to `max_characters` with an ellipsis. */
char *text_one_line(const char *text, long max_characters);

/* The member of the NULL-ended `choices` that is the fewest edits from `word`. Not a copy. */
const char *text_nearest(const char *word, const char *const *choices);

/* A time as "2026-10-08T14:32:01.123456Z". These sort as text. */
char *text_time(gint64 unix_microseconds);
char *text_time_now(void);

/* Reads an ISO 8601 time, UTC unless it says otherwise, into Unix microseconds. Returns -1 for other text. */
gint64 text_parse_time(const char *text);

/* `text` past its UTF-8 byte order mark, if it has one. Not a copy. */
const char *text_without_bom(const char *text);

/* Whether the word is one of a list that spaces divide. FALSE for NULL. */
gboolean word_in(const char *word, const char *list);
