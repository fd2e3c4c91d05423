/* What Assay adds to jansson. Hold a value with `json_auto_t *` or `g_autoptr(json_t)`. */
#pragma once

#include <glib.h>
#include <jansson.h>

#include "core/base/file.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Members of an object, which may be NULL. One that is missing or of another type gives NULL, 0 or FALSE. */
const char *json_text(const json_t *object, const char *key);
const char *json_text_or(const json_t *object, const char *key, const char *fallback);
gint64 json_count(const json_t *object, const char *key);
double json_double(const json_t *object, const char *key);
gboolean json_flag(const json_t *object, const char *key);

/* A string value from any bytes: invalid UTF-8 is replaced. */
json_t *json_from_text(const char *text);

/* Each sets a member of `object`, and does nothing when the value is NULL. json_put() also does nothing for
 * an empty array, and takes a reference of its own to `value`. */
void json_put_text(json_t *object, const char *key, const char *text);
void json_put(json_t *object, const char *key, json_t *value);

/* Copies the NULL-ended `keys` from one object to another, as json_put() would. */
void json_copy_keys(json_t *to, const json_t *from, const char *const *keys);

/* json_pretty() indents, and ends with a newline. json_line() gives one line with no newline. Free either
 * with g_free(). */
char *json_pretty(const json_t *value);
char *json_line(const json_t *value);

/* A copy of the text of a string, or json_line() of any other value. */
char *json_as_text(const json_t *value);

/* Reads one of Assay's own files. Broken JSON is an ASSAY_ERROR with OUTCOME_FAULT. */
json_t *json_read(const char *path, GError **error);
gboolean json_publish(const char *path, const json_t *value, PublishFlags flags, GError **error);
