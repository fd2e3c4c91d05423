/* The ledger as a chain of hashes: which of its lines were edited, removed, added or reordered. */
#pragma once

#include "core/base/json.h"

typedef struct Chain Chain;

Chain *chain_new(void);
void chain_free(Chain *chain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chain, chain_free)

/* Adds the ledger's next line, and returns its entry. Returns NULL when the line is no valid entry, or
 * repeats a job; chain_check() reports both. */
json_t *chain_add(Chain *chain, const char *text, size_t size);

/* Notes that the line just added disagrees with its job's manifest. `keys` lists where, for the message. */
void chain_contradict(Chain *chain, const char *keys);

/* Appends the problems (see problem.h), each with the number of its `line`. `path` is the ledger's. */
void chain_check(Chain *chain, const char *path, json_t *problems);

gboolean chain_has_job(const Chain *chain, const char *job);
guint chain_length(const Chain *chain);

/* The SHA-256 of the last line; 64 zeros when there is none. Not a copy. */
const char *chain_head(const Chain *chain);

/* How many lines the ledger had when `head` was its head, or -1 if it never was. */
gint64 chain_find_head(const Chain *chain, const char *head);
