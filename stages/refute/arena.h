/* Owns the many small things that one search makes, and frees them together. */
#pragma once

#include "core/base/json.h"

typedef struct Arena Arena;

Arena *arena_new(void);
void arena_free(Arena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)

/* Takes over a block from g_malloc(), which may be NULL, and returns it. */
void *arena_take(Arena *arena, void *block);
json_t *arena_json(Arena *arena, json_t *value);
const char *arena_printf(Arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* `text` with `new` in the place of each `old`. */
const char *arena_replace(Arena *arena, const char *text, const char *old, const char *new);

/* An empty list, which owns none of its members and ends in NULL. */
GPtrArray *arena_list(Arena *arena);

/* A list's strings with `between` between them. */
const char *arena_join(Arena *arena, const char *between, const GPtrArray *list);

#define ARENA_NEW(arena, Type, ...) ((Type *)arena_take(arena, g_memdup2(&(Type){__VA_ARGS__}, sizeof(Type))))

/* A loop over such a list, which may grow meanwhile. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define EACH(Type, name, list)                                                                               \
    for (guint name##_index = 0, name##_go = 1; name##_go; name##_go = 0)                                    \
        for (Type * name; name##_index < (list)->len && (name = (list)->pdata[name##_index]); name##_index++)
// NOLINTEND(bugprone-macro-parentheses)

static inline gboolean list_has(const GPtrArray *list, gconstpointer member)
{
    return g_ptr_array_find((GPtrArray *)list, member, NULL);
}

static inline void list_add(GPtrArray *list, gconstpointer member)
{
    if (member)
        g_ptr_array_add(list, (gpointer)member);
}

static inline void list_add_once(GPtrArray *list, gconstpointer member)
{
    if (!list_has(list, member))
        list_add(list, member);
}

static inline void list_add_text_once(GPtrArray *list, const char *text)
{
    if (text && !g_ptr_array_find_with_equal_func(list, text, g_str_equal, NULL))
        list_add(list, text);
}
