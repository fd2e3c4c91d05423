/* Reads a member that a job's file spells as one of a few names. */
#pragma once

#include "core/base/json.h"
#include "core/base/outcome.h"

/* Returns the index in `names` of the member `key`. Any other value means that the file is damaged, which
 * ends the process. */
static inline unsigned json_choice(const json_t *object, const char *key, const char *const *names,
                                   unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (g_strcmp0(json_text(object, key), names[i]) == 0)
            return i;
    die(OUTCOME_FAULT, "a file of the job is damaged: its \"%s\" is not one that Assay writes", key);
}
