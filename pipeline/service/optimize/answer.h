/* Turns the output of an agent's command into the candidate that is sent. */
#pragma once

#include "core/base/json.h"

/* The last JSON object in `printed` that has `inputs` or a `script`. Prose or a code fence may lie around it.
 */
json_t *answer_find_recipe(const GString *printed, GError **error);

/* Makes `recipe` a candidate for the brief's analysis, version, finding and target. It overwrites what the
 * agent gave for those, so that an agent cannot choose easier checks. Keys that the agent left out are taken
 * from the current version. */
void answer_make_candidate(json_t *recipe, const json_t *brief);
