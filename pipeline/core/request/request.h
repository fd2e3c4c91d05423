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

/* What a request asks for, beside its recipe. It borrows from the JSON that it was read from. */
typedef struct {
    const char *analysis, *replaces;
    const char *author, *reason; /* who asks and why, in the sender's own words */
    const char *changes_results; /* why an edit's reports may differ while a finding is open */
    int version, base_version;
    gboolean dry_run;
    json_t *tables, *id;        /* `id` comes with a stored version that is sent back */
    const char *finding, *note; /* a candidate's "optimization", as is `target` */
    json_t *target;
    const char *target_dataset;
    const char *dataset; /* a run's */
    json_t *parameters;  /* a run's values, or a recipe's declarations */
    const json_t *json;  /* all that was read, for recipe_from_json() */
} Request;

Request request_read(const json_t *json);

/* Leaves out a candidate's "optimization" unless `json` or one of its members has it. */
json_t *request_write(const Request *request);

/* Parses NUL-ended `text`. A byte order mark is skipped, and a repeated key is an error. */
json_t *request_parse(const char *text, size_t size, json_error_t *problem);
