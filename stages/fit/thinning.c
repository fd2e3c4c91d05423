#include "stages/fit/thinning.h"

#include <math.h>

enum {
    MAX_ROUNDS = 8,
    ROUNDS_PER_FURTHER_DRAW = 2,
};

/* Fractions of the limit. The search aims at AIM, and stops at any count from ENOUGH to MOST. */
static const double ENOUGH = 0.7, AIM = 0.9, MOST = 0.98;

static const double LEAST_POWER = 0.25, MOST_POWER = 4;

gboolean thinning_fits(double rows, double limit)
{
    return rows <= MOST * limit;
}

static void restart(Thinning *thinning, double power)
{
    thinning->thinned++;
    thinning->factor = 1;
    thinning->rows = thinning->start_rows;
    thinning->power = power;
}

Thinning thinning_begin(const GPtrArray *draws, double rows, double limit, guint mentions)
{
    Thinning thinning = {
        .draws = draws, .shares = g_new(double, draws->len), .limit = limit, .start_rows = rows};
    for (guint i = 0; i < draws->len; i++)
        thinning.shares[i] = ((const Draw *)draws->pdata[i])->share;
    restart(&thinning, mentions);
    return thinning;
}

static void apply(Thinning *thinning, double factor)
{
    thinning->trying = factor;
    for (guint i = 0; i < thinning->thinned; i++)
        ((Draw *)thinning->draws->pdata[i])->share = thinning->shares[i] * factor;
}

gboolean thinning_next(Thinning *thinning)
{
    gboolean full =
        thinning->rows >= ENOUGH * thinning->limit && thinning_fits(thinning->rows, thinning->limit);
    if (full || thinning->rounds++ >= MAX_ROUNDS + ROUNDS_PER_FURTHER_DRAW * (thinning->thinned - 1)) {
        apply(thinning, thinning->best);
        return FALSE;
    }
    double factor = thinning->factor * pow(AIM * thinning->limit / (thinning->rows + 1), 1 / thinning->power);
    apply(thinning, factor < 1 ? factor : (1 + thinning->factor) / 2);
    return TRUE;
}

void thinning_learn(Thinning *thinning, double rows)
{
    double power = log((rows + 1) / (thinning->rows + 1)) / log(thinning->trying / thinning->factor);
    gboolean fits = thinning_fits(rows, thinning->limit);
    if (fits && rows > 0) /* an empty sample is useless: any two versions agree on it */
        thinning->best = MAX(thinning->best, thinning->trying);
    thinning->factor = thinning->trying;
    thinning->rows = rows;
    thinning->power = isfinite(power) ? CLAMP(power, LEAST_POWER, MOST_POWER) : 1;
    /* Thinning has nearly stopped helping, so the rows must come from another table too, as in a UNION. Start
     * again with one more table. */
    if (!fits && !thinning->best && power < LEAST_POWER && thinning->thinned < thinning->draws->len)
        restart(thinning, 1);
}

void thinning_clear(Thinning *thinning)
{
    g_clear_pointer(&thinning->shares, g_free);
}
