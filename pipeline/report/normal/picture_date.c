/* A picture's date: drops the time at which matplotlib saved an SVG.
 *
 * Sound because a browser draws nothing of an SVG's <metadata>. It stops at the first tag that is not one of
 * those that lead to the date, since some would end the picture and show the text. */
#include "report/normal/normal.h"

#include "report/document/markup.h"

void normal_picture_date(Document *document)
{
    static const char *const PATH[] = {"svg", "metadata", "rdf:rdf", "cc:work", "dc:type", "dc:date"};
    size_t passed = 0;
    for (guint i = 0; i < document->tokens->len; i++) {
        Token *token = document_token(document, i);
        if (token->kind == TOKEN_TEXT) {
            token->length = passed == G_N_ELEMENTS(PATH) ? 0 : token->length;
            continue;
        }
        size_t next = passed < G_N_ELEMENTS(PATH) ? passed : 0;
        gboolean leads_on = token->kind == TOKEN_START_TAG && tag_is(token, PATH[next]) &&
                            (next > 1 || token->text[token->length - 2] != '/');
        passed = leads_on ? next + 1 : 0;
    }
}
