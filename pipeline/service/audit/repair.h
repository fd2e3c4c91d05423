/* `assay verify --repair`: mends a spool that was copied while jobs ran, so that its parts were copied at
 * different moments. It works in rounds. Before a round's steps are taken, they are recorded in an event of
 * kind "repair", with the problems that verify had found, so a repair cannot hide anything. Whatever cannot
 * be rebuilt from hashed files is left alone, and verify goes on reporting it. */
#pragma once

#include "core/spool/spool.h"

/* verify_spool()'s report on the mended spool, with `mended`: [{action, path, job}]. It is an OUTCOME_RETRY
 * error while anything else works on the spool. */
json_t *repair_spool(const Spool *spool, const char *kept_head, GError **error);
