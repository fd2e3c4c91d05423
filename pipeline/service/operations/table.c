#include "core/spool/jobdir.h"
#include "service/client/log.h"
#include "service/operations/functions.h"
#include "service/watcher/watcher.h"

#define ARGUMENTS(...)                                                                                       \
    .arguments = (const Argument[])                                                                          \
    {                                                                                                        \
        __VA_ARGS__                                                                                          \
        {                                                                                                    \
            0                                                                                                \
        }                                                                                                    \
    }
#define ARGUMENT(name_, type_, use_, placeholder_, ...)                                                      \
    {.name = (name_),                                                                                        \
     .type = ARGUMENT_##type_,                                                                               \
     .use = (use_),                                                                                          \
     .placeholder = (placeholder_),                                                                          \
     .help = __VA_ARGS__},
#define OPERATION(function, ...) {.run = (function), .name = __VA_ARGS__},
#define STARTS_DOOR(...) {.doors = DOOR_SHELL, .no_json = TRUE, .name = __VA_ARGS__},

const Operation OPERATIONS[] = {
#include "service/operations/operations.def"
    {0}};

const Operation *operation_named(const char *name)
{
    for (const Operation *operation = OPERATIONS; operation->name; operation++)
        if (g_str_equal(name, operation->name))
            return operation;
    return NULL;
}

const Argument *operation_argument(const Operation *operation, const char *name)
{
    for (const Argument *argument = operation->arguments; argument->name; argument++)
        if (g_str_equal(name, argument->name))
            return argument;
    return NULL;
}
