/* Decodes the messages of a binary COPY, which libpq hands over with one row in each. Every size in a message
 * is checked, so a malformed one cannot lead to a read past its end. */
#pragma once

#include "postgres/rows/scalar.h"

typedef struct {
    const Columns *columns;
    Value *row;       /* the last one decoded, valid for as long as its message is */
    Misfits *misfits; /* for each column, over all rows so far */
    GArray **elements;
    gboolean past_header;
} CopyDecoder;

typedef enum {
    COPY_ROW,
    COPY_END,
    COPY_MALFORMED,
} CopyMessage;

/* `columns` must outlive the decoder. */
CopyDecoder *copy_decoder_new(const Columns *columns);
CopyMessage copy_decode(CopyDecoder *decoder, const char *message, size_t size);

void copy_decoder_free(CopyDecoder *decoder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopyDecoder, copy_decoder_free)
