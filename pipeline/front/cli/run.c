/* Reads options such as --table OLD=NEW and --set KEY=VALUE. */
#include "front/cli/commands.h"

/* The first "=" that is not inside a quoted name, or NULL. */
static const char *find_equals(const char *swap)
{
    for (gboolean quoted = FALSE; *swap; swap++) {
        quoted ^= *swap == '"';
        if (*swap == '=' && !quoted)
            return swap;
    }
    return NULL;
}

json_t *parse_pairs(const Argument *argument, char **pairs)
{
    json_t *object = json_object();
    gboolean may_be_empty = g_str_has_suffix(argument->placeholder, "=VALUE");
    for (; *pairs; pairs++) {
        const char *pair = *pairs, *equals = find_equals(pair);
        if (!equals || equals == pair || (!equals[1] && !may_be_empty) || !g_utf8_validate(pair, -1, NULL))
            die(OUTCOME_USAGE, "--%s takes %s, not \"%s\"", argument->name, argument->placeholder, pair);
        g_autofree char *key = g_strndup(pair, (gsize)(equals - pair));
        if (json_object_get(object, key))
            die(OUTCOME_USAGE, "--%s names \"%s\" twice", argument->name, key);
        json_put_text(object, key, equals + 1);
    }
    return object;
}
