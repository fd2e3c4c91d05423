#include "stages/refute/arena.h"

struct Arena {
    GPtrArray *blocks, *lists;
    json_t *values;
};

Arena *arena_new(void)
{
    Arena *arena = g_new(Arena, 1);
    *arena = (Arena){.blocks = g_ptr_array_new_with_free_func(g_free),
                     .lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                     .values = json_array()};
    return arena;
}

void arena_free(Arena *arena)
{
    g_ptr_array_unref(arena->blocks);
    g_ptr_array_unref(arena->lists);
    json_decref(arena->values);
    g_free(arena);
}

void *arena_take(Arena *arena, void *block)
{
    g_ptr_array_add(arena->blocks, block);
    return block;
}

json_t *arena_json(Arena *arena, json_t *value)
{
    json_array_append_new(arena->values, value);
    return value;
}

const char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_take(arena, text);
}

const char *arena_replace(Arena *arena, const char *text, const char *old, const char *new)
{
    GString *replaced = g_string_new(text);
    g_string_replace(replaced, old, new, 0);
    return arena_take(arena, g_string_free(replaced, FALSE));
}

GPtrArray *arena_list(Arena *arena)
{
    GPtrArray *list = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_ptr_array_add(arena->lists, list);
    return list;
}

const char *arena_join(Arena *arena, const char *between, const GPtrArray *list)
{
    return list->len ? arena_take(arena, g_strjoinv(between, (char **)list->pdata)) : "";
}
