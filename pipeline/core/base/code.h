/* The codes of reasons, warnings and findings. codes.def lists them. */
#pragma once

#include "core/base/json.h"

typedef enum {
    CODE_NONE,
#define CODE(constant, name, uses) CODE_##constant,
#include "core/base/codes.def"
#undef CODE
} Code;

typedef enum {
    AS_REASON = 1,
    AS_WARNING = 2,
    AS_FINDING = 4,
} CodeUse;

/* The code's name, as replies spell it. NULL for CODE_NONE. */
const char *code_name(Code code);

/* CODE_NONE for NULL, and for a name that this release does not know. */
Code code_named(const char *name);

/* Whether a rewrite can answer a finding of this kind. */
static inline gboolean code_is_optimizable(Code kind)
{
    return kind == CODE_DATA_MOVEMENT || kind == CODE_SLOW_QUERY || kind == CODE_SLOW_SCRIPT ||
           kind == CODE_ASSUMPTION_BROKEN;
}

/* Whether a run that is rejected for this reason is only held: it made its reports, and `assay accept` can
 * publish them. */
static inline gboolean code_holds_run(Code reason)
{
    return reason == CODE_EMPTY_REPORT || reason == CODE_ASSUMPTION_BROKEN || reason == CODE_CHECK_FAILED;
}

/* A new {code, message}, or {kind, message} for a finding. codes.def must allow that use of the code. */
json_t *code_note(Code code, CodeUse use, const char *message);
