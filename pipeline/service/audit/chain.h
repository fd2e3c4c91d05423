/* The ledger as a chain of hashes: which of its lines were edited, removed, added or reordered. */
#pragma once

#include "core/base/json.h"

typedef struct Chain Chain;

Chain *chain_new(void);
void chain_free(Chain *chain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chain, chain_free)

/* Takes the next line. Returns its entry, or NULL when it is none or repeats a job: chain_check() says so. */
json_t *chain_add(Chain *chain, const char *text, size_t size);

/* Notes that the line just added says other things than its job's manifest does, under `keys`. */
void chain_contradict(Chain *chain, const char *keys);

/* Appends the problems (see problem.h), each with its `line`, under the ledger's `path`. */
void chain_check(Chain *chain, const char *path, json_t *problems);

gboolean chain_has_job(const Chain *chain, const char *job);
guint chain_length(const Chain *chain);

/* The SHA-256 of the last line; 64 zeros when there is none. Not a copy. */
const char *chain_head(const Chain *chain);

/* How many lines the ledger had when `head` was its head, or -1 if it never was. */
gint64 chain_find_head(const Chain *chain, const char *head);
