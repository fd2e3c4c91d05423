/* From what an agent printed to the candidate that is sent. */
#pragma once

#include "core/base/json.h"

/* The last JSON object in `printed` that has `inputs` or a `script`. Prose or a code fence may lie around it.
 */
json_t *answer_find_recipe(const GString *printed, GError **error);

/* Makes `recipe` a candidate for the brief's analysis, version, finding and target, whatever it says itself,
 * so that an agent cannot choose an easier gate. What it leaves out of the recipe stays as it was. */
void answer_make_candidate(json_t *recipe, const json_t *brief);
