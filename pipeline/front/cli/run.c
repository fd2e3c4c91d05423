/* assay run: reads its --table options. */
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

json_t *parse_tables(char **swaps)
{
    json_t *tables = json_object();
    for (; *swaps; swaps++) {
        const char *swap = *swaps, *equals = find_equals(swap);
        if (!equals || equals == swap || !equals[1] || !g_utf8_validate(swap, -1, NULL))
            die(OUTCOME_USAGE, "--table takes OLD=NEW, as in --table videos=videos_ca, not \"%s\"", swap);
        g_autofree char *old = g_strndup(swap, (gsize)(equals - swap));
        if (json_object_get(tables, old))
            die(OUTCOME_USAGE, "--table names \"%s\" twice", old);
        json_put_text(tables, old, equals + 1);
    }
    return tables;
}
