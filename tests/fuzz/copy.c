/* Feeds the COPY decoder, and whatever it takes for a row to the alterer and the profile. An input is a count
 * of columns, a byte for each one's type, and then messages, each after a byte that gives its size. */
#include "postgres/rows/copy.h"
#include "stages/fetch/alter.h"
#include "stages/fetch/profile.h"

enum {
    MAX_COLUMNS = 4,
    LIST_BIT = 0x80,
    COMPUTED_BIT = 0x40
};

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size);

static void decode_all(const Columns *columns, const guint8 *next, const guint8 *end)
{
    g_autoptr(Constants) constants = constants_new(NULL);
    g_autoptr(CopyDecoder) decoder = copy_decoder_new(columns);
    g_autoptr(Alterer) alterer = alterer_new(columns, constants);
    Profile *profile = profile_new(columns, constants);
    for (; next < end && *next < end - next; next += 1 + *next) {
        /* A block of its own, so that a read past the message is caught. */
        g_autofree char *message = g_memdup2(next + 1, *next);
        const Value *row =
            copy_decode(decoder, message, *next) == COPY_ROW ? alter_row(alterer, decoder->row) : NULL;
        if (row)
            profile_add(profile, row);
    }
    json_decref(profile_figures(profile));
    profile_free(profile);
}

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    if (size <= MAX_COLUMNS)
        return 0;
    Column items[MAX_COLUMNS];
    Columns columns = {items, 1 + data[0] % MAX_COLUMNS};
    for (int i = 0; i < columns.count; i++)
        items[i] = (Column){.name = "amount",
                            .type = data[1 + i] % COMPUTED_BIT % TYPE_COUNT,
                            .is_list = (data[1 + i] & LIST_BIT) != 0,
                            .computed = (data[1 + i] & COMPUTED_BIT) != 0};
    decode_all(&columns, data + 1 + columns.count, data + size);
    return 0;
}
