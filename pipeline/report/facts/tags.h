/* What the readers of prose and of tables ask about a tag. */
#pragma once

#include <string.h>

#include "report/document/markup.h"

#define INLINE_TAGS " a abbr b big cite code data em font i mark q s small span strong sub sup time tt u "
#define HIDDEN_TAGS " template noscript svg canvas iframe object video audio progress meter "

/* In lower case with a space on each side, so that it can be looked for in a list like those above. */
typedef struct {
    char spaced[16];
} TagName;

static inline TagName tag_name(const Token *token)
{
    TagName name = {" "};
    size_t length = 1, start = token->kind == TOKEN_END_TAG ? 2 : 1;
    gboolean is_tag = token->kind == TOKEN_START_TAG || token->kind == TOKEN_END_TAG;
    for (size_t i = start; is_tag && i < token->length && length + 2 < sizeof name.spaced &&
                           (g_ascii_isalnum(token->text[i]) || token->text[i] == '-');
         i++)
        name.spaced[length++] = g_ascii_tolower(token->text[i]);
    name.spaced[length] = ' ';
    return name;
}

static inline gboolean tag_among(TagName name, const char *names)
{
    return strstr(names, name.spaced) != NULL;
}

/* The index of the token that ends the element which starts at `start`, or of the last token. */
static inline guint element_end(const Document *document, guint start)
{
    const Token *first = document_token(document, start);
    TagName name = tag_name(first);
    guint at = start, depth = first->text[first->length - 2] != '/';
    while (depth && at + 1 < document->tokens->len) {
        const Token *token = document_token(document, ++at);
        if (tag_among(tag_name(token), name.spaced))
            depth += token->kind == TOKEN_START_TAG ? 1U : -1U;
    }
    return at;
}
