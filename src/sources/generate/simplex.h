#pragma once

#include "runtime/geo/vec.h"

/* Perlin's simplex noise, from about -1 to 1, with features one unit across. Its lattice is of
 * triangles, so a threshold shows less of the axes than with tw_noise. */
double tw_simplex(uint32_t seed, tw_vec at);

/* The same, with a second octave that is twice as fine and half as strong. */
double tw_simplex_twice(uint32_t seed, tw_vec at);
