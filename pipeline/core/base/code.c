#include "core/base/code.h"

static const struct {
    const char *name;
    unsigned uses;
} CODES[] = {
#define CODE(constant, name, uses) [CODE_##constant] = {name, uses},
#include "core/base/codes.def"
#undef CODE
};

const char *code_name(Code code)
{
    return CODES[code].name;
}

Code code_named(const char *name)
{
    for (size_t code = 0; code < G_N_ELEMENTS(CODES); code++)
        if (g_strcmp0(CODES[code].name, name) == 0)
            return (Code)code;
    return CODE_NONE;
}

json_t *code_note(Code code, CodeUse use, const char *message)
{
    g_assert(CODES[code].uses & use);
    return json_pack("{ss so}", use == AS_FINDING ? "kind" : "code", code_name(code), "message",
                     json_from_text(message));
}
