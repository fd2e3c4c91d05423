/* A run whose guard or check selects a row still makes its reports, so that `assay accept` can publish them.
 * So the fetch stage notes only a finding, which becomes the run's reason once the other stages have passed.
 */
#pragma once

#include "core/base/json.h"

#define HOLD_STAGE "fetch"

/* A new list of such reasons, which is empty for most jobs. */
json_t *hold_reasons(const char *job_dir);

/* The ledger keeps only a finding's first line. This gives an open one its `rows` and `hint` again, from the
 * reply of its job. Either may be NULL. */
void hold_complete_finding(json_t *finding, const json_t *reply);
