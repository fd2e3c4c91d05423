/* A search under way. search.c chooses the tables, hunt.c tries each, and cause.c looks into a difference. */
#pragma once

#include "stages/refute/search.h"

typedef struct {
    Search *search;
    Subject *subject;
    GPtrArray *queries[2]; /* each version's SQL, fit for made-up tables */
    Scene base;
    gboolean careful;      /* even the unchanged base needs reruns to agree */
    const char *page;      /* the current version's on the unchanged base */
    gboolean refuted;      /* the candidate is to be refused, so nothing else matters */
    gboolean met_chance;   /* the reruns have excused a mix */
    gboolean unconfirmed;  /* a difference stands without all its checks, so nothing may be refused */
    gboolean stumped;      /* a difference could not be traced, and so no further one is */
    gboolean moved;        /* some mutation has changed that page */
    gboolean minds_copies; /* a copy of a real row has made a difference after all, so no more are added */
    Counterexample
        *likeliest;       /* the first that has a guard, though its change was not shown to be the cause */
    GPtrArray *untraced;  /* see trace_scene() */
    GPtrArray *planned;   /* of Mutation */
    GPtrArray *edges;     /* of Mutation: see guard_edges() */
    GPtrArray *settled;   /* of Mutation: those that need no further table */
    GPtrArray *harmless;  /* of Mutation: those of them on which the versions agreed */
    GPtrArray *explained; /* of Attribute: any new value in it makes a difference, whose cause has been looked
                             into */
    GPtrArray
        *entangled; /* of Attribute: an ordinary value makes a difference, so no special one is to blame */
} Hunt;

gboolean is_over(const Hunt *hunt);

/* Runs both versions on a table, which counts against the budget. `careful` is as in Pair. */
Pair try_scene(Hunt *hunt, const Scene *scene, gboolean careful);

/* Gives a counterexample's pair the reruns that could excuse it. Where no time is left, it stands in doubt.
 */
gboolean withstands_reruns(Hunt *hunt, Pair *pair);

/* The same, but it spares the reruns where each table is one row or its copies, which come in one order. */
gboolean is_beyond_chance(Hunt *hunt, const Scene *scene, Pair *pair);

/* A value like the mutation's that lacks what is special about it: the nearest real number, or a text that is
 * merely new, whose mutation `like` is then set to. NULL where there is none. */
const char *ordinary_value(const Hunt *hunt, const Mutation *special, const Mutation **like);

gboolean needs_own_table(const Mutation *mutation);
Scene scene_for(const Hunt *hunt, Mutation *const *mutations, guint count);
gboolean whole_tables_fit(const Subject *subject);

/* Whether a guard that has been found fires on the scene, and does so because of its mutations if it has any.
 */
gboolean trips_a_guard(const Hunt *hunt, const Scene *scene);

/* `tables` is how many it took to find. */
void add_found(Hunt *hunt, Counterexample *found, guint tables);

/* The versions differ on `pair`, and no one mutation of its scene accounts for that. It is traced as a mix,
 * at the latest by trace_waiting(). */
void trace_scene(Hunt *hunt, const Scene *scene, Pair pair);

void trace_waiting(Hunt *hunt);

void try_mixes(Hunt *hunt);

/* Whether the versions differed on it, or the current one failed. */
gboolean has_done_harm(const Hunt *hunt, const Mutation *mutation);

/* Whether an assumption has the mutation's cause already, and so shows its rows. */
gboolean cause_is_known(const Hunt *hunt, const Mutation *mutation);

/* The versions differ on `pair`, whose table holds one mutation. If that is the cause, adds it to those
 * found, shrunk and with its guard. */
void examine(Hunt *hunt, Mutation *tried, Pair pair);
