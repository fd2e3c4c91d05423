/* All that a report states in its text, to look values up in. */
#pragma once

#include "stages/compare/report/report.h"

typedef struct Stated Stated;

Stated *stated_new(const Report *report);
void stated_free(Stated *stated);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stated, stated_free)

/* A stated value that agrees with `value`, else NULL. Words may be in any case. */
const Value *stated_find(const Stated *stated, const Value *value, Tolerance tolerance);
