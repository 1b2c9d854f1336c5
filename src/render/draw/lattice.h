/* Values at the corners of a square's cells. */
#pragma once

#include "runtime/geo/vec.h"

typedef struct {
    tw_box box;
    int cells;     /* a side */
    float *values; /* rows run northward */
} tw_lattice;

/* All zero, in the job's memory. */
static inline bool tw_lattice_open(tw_job *job, tw_box box, int cells, tw_lattice *lattice)
{
    size_t side = (size_t)cells + 1;
    *lattice = (tw_lattice){box, cells, TW_NEW(job, float, side *side)};
    return lattice->values != NULL;
}

/* The side of a cell. */
static inline double tw_lattice_spacing_m(const tw_lattice *lattice)
{
    return (lattice->box.max.x - lattice->box.min.x) / lattice->cells;
}

/* How many values it has. */
static inline int tw_lattice_count(const tw_lattice *lattice)
{
    return (lattice->cells + 1) * (lattice->cells + 1);
}

/* Where a value lies. */
static inline tw_vec tw_lattice_place(const tw_lattice *lattice, int index)
{
    int row = index / (lattice->cells + 1);
    tw_vec cell = {index % (lattice->cells + 1), row};
    return tw_add(lattice->box.min, tw_scale(cell, tw_lattice_spacing_m(lattice)));
}

/* Bilinear, at a place or the nearest in the square. */
static inline double tw_lattice_at(const tw_lattice *lattice, tw_vec at)
{
    at = tw_scale(tw_sub(tw_box_nearest(lattice->box, at), lattice->box.min),
                  lattice->cells / (lattice->box.max.x - lattice->box.min.x));
    int x = (int)tw_min(at.x, lattice->cells - 1);
    int y = (int)tw_min(at.y, lattice->cells - 1);
    const float *south = &lattice->values[y * (lattice->cells + 1) + x];
    const float *north = south + lattice->cells + 1;
    return tw_mix(tw_mix(south[0], south[1], at.x - x), tw_mix(north[0], north[1], at.x - x),
                  at.y - y);
}
