/* Changes an input's rows for the `altered` trial, so that whatever a script computes from them changes,
 * while a typed-in result stays the same. It leaves alone what honest scripts rely on: text, dates and keys.
 * It drops no row of a small input. */
#pragma once

#include "stages/fetch/meaning.h"

typedef struct Alterer Alterer;

/* `columns` and `constants` must outlive the Alterer. */
Alterer *alterer_new(const Columns *columns, const Constants *constants);

/* The row as altered, valid until the next call, or NULL when it is dropped. */
const Value *alter_row(Alterer *alterer, const Value *row);

void alterer_free(Alterer *alterer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Alterer, alterer_free)
