/* A place in JavaScript, which moves a word at a time so that code is never confused with a string or a
 * comment. */
#pragma once

#include <glib.h>

typedef struct {
    char *at, *end; /* a NUL follows somewhere at or after `end` */
    char last;      /* the previous word's last character, which tells a regular expression from a division */
} Cursor;

/* Moves past space and comments. Returns the next character, or NUL at the end. */
char cursor_peek(Cursor *cursor);

/* If the next word is of the kind asked for, each of these moves past it. Otherwise it returns FALSE or
 * NULL. */
gboolean cursor_take(Cursor *cursor, const char *word);
char *cursor_take_name(Cursor *cursor);

/* A plain decimal number without a sign. */
gboolean cursor_take_number(Cursor *cursor, double *number);

/* Moves past one name, string, regular expression or character. One that is not closed takes all the rest. */
void cursor_skip(Cursor *cursor);
