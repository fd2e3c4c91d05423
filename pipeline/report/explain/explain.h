/* Says how two pages differ, in their reader's words. The judge has already decided that they do, so a
 * mistake here costs a worse message and never a wrong verdict. */
#pragma once

#include "core/base/code.h"
#include "report/judge/verdict.h"

typedef struct {
    Code code;
    char *lines; /* each begins with a newline */
    char *hint;
    const char *pattern; /* may be NULL */
    guint count;
    gboolean only_order; /* the same things come in another order */
    json_t *differences; /* the first few, as a reason lists them */
} Explanation;

/* `current` and `candidate` are what to call the two sides. The verdict must have differences. */
Explanation *explain(const Verdict *verdict, const Rules *rules, const char *output, const char *current,
                     const char *candidate);

/* Adds `output`, `count`, `differences`, `pattern` and `hint` to a reason. */
void explanation_attach(const Explanation *explanation, const char *output, json_t *reason);

void explanation_free(Explanation *explanation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Explanation, explanation_free)
