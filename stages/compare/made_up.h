/* Made-up data: values that follow the random seed and not the inputs. docs/facts.md has the rule. */
#pragma once

#include "stages/compare/trials.h"

/* Rejects a new recipe that shows any. Returns whether it did. */
gboolean check_made_up(const Trials *trials);
