/* The three kinds of request, and reading one's bytes as JSON. The lint stage checks their shape. */
#pragma once

#include "core/base/json.h"

typedef enum {
    REQUEST_RECIPE,
    REQUEST_CANDIDATE,
    REQUEST_RUN,
    REQUEST_KINDS
} RequestKind;

/* "recipe", and the name of its folder, "recipes". */
const char *request_kind_name(RequestKind kind);
const char *request_kind_folder(RequestKind kind);

/* REQUEST_KINDS for any other text. */
RequestKind request_kind_named(const char *name);

/* The kind that a request looks like, whichever folder it came through. */
RequestKind request_kind_of(const json_t *request);

/* Parses NUL-ended `text`. A byte order mark is skipped, and a repeated key is an error. */
json_t *request_parse(const char *text, size_t size, json_error_t *problem);
