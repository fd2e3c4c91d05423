/* Shrinks a mix on which the versions differ to the fewest rows and changes. */
#pragma once

#include "stages/refute/hunt.h"
#include "stages/refute/mix.h"

typedef struct {
    Mix mix; /* the smallest so far, */
    Scene scene;
    Pair pair;                       /* and how the versions differ on it */
    GPtrArray *differing, *agreeing; /* of Scene: those on the way, in their order */
} Shrunk;

Shrunk mix_shrink(Hunt *hunt, Mix mix, Pair pair);
