/* Disturbs an input for the `altered` trial, so that whatever is computed from it moves, and a result that is
 * typed in stands still. It spares what honest scripts rely on: text, dates, keys and small inputs' rows. */
#pragma once

#include "stages/fetch/meaning.h"

typedef struct Alterer Alterer;

/* Both must outlive it. */
Alterer *alterer_new(const Columns *columns, const Constants *constants);

/* The row as altered, valid until the next call, or NULL when it is dropped. */
const Value *alter_row(Alterer *alterer, const Value *row);

void alterer_free(Alterer *alterer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Alterer, alterer_free)
