/* Ledger entries for people. */
#pragma once

#include "core/base/json.h"

/* A table with a row for each entry. */
void entries_print(const json_t *entries);

/* A time from the ledger or a manifest as "2026-10-08 14:32:01". */
char *entries_time(const char *time);

/* The real user and, if the request named one, its author. */
char *entries_sender(const json_t *entry);
