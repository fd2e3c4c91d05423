/* Decides which of the candidate's figures, series or columns stands for which of the current version's.
 * Names count before contents, so that two which swapped their data are not taken for two that were renamed.
 */
#pragma once

#include "stages/compare/report/report.h"

typedef struct {
    const char *name;
    const char *key; /* a part of the name that counts for more than the rest, or NULL */
    gconstpointer item;
    gint partner; /* set by parties_pair(): an index into the other side, or -1 */
} Party;

/* Adds to `hashes` what the item holds, with sign_value(). */
typedef void (*Signer)(gconstpointer item, GArray *hashes);
void sign_value(GArray *hashes, const char *label, const Value *value);

GArray *parties_new(void);
void parties_add(GArray *parties, const char *name, const char *key, gconstpointer item);
void parties_pair(GArray *current, GArray *candidate, Signer sign);

static inline Party *party_at(const GArray *parties, guint index)
{
    return &g_array_index(parties, Party, index);
}

/* From 0 to 1. It is 0 unless most words of the shorter text, or their beginnings, are in the longer. */
double words_likeness(const GStrv first, const GStrv second);
