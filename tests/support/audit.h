/* Checks carved ground against its water from their triangles alone, as a game would see them. */
#pragma once

#include "runtime/geo/vec.h"
#include "support/testing.h"

typedef struct {
    size_t tried, failed;
    double worst_m;
    tw_vec worst_at;
} audit_count;

typedef struct {
    audit_count pokes; /* wet points at which the ground is above all the water */
    audit_count gaps;  /* wet points with no opaque water over them */
    audit_count
        edges; /* points of a sheet's edge that stand above the ground and all other water */
    audit_count flips; /* triangles that face down */
    audit_count rises; /* steps of a sheet's middle that go up */
    /* These three are tried only in an area with surveyed banks: */
    audit_count floods;  /* points of the land, clear of the bank, with water above them */
    audit_count doubles; /* points well within the shores that an opaque sheet covers too */
    audit_count levels;  /* points within them where the water isn't at tw_levels_at's level */
    audit_count dives;   /* vertices of an edge that lie well below their section; no fault */
} audit;

/* Adds what it finds in a square of 32 m round a point, meshed at 1 m. */
void audit_square(const tw_area *area, const tw_ground *ground, tw_vec middle, audit *found);

/* Audits up to `count` each of an area's falls, ends of reaches, heads and middles, and of the
 * points of its surveyed banks, evenly chosen.
 */
audit audit_area(const tw_area *area, size_t count);

void print_audit(const char *name, const audit *found);

/* Of all kinds. */
size_t audit_faults(const audit *found);

/* Fails at any fault, or if nothing was probed. */
void assert_sound(const char *name, const audit *found);
