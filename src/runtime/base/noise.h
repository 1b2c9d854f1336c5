/* Seeded randomness with no state: the same arguments always give the same answer. */
#pragma once

#include <stdint.h>

/* Mixes a value into a seed, so that each bit of either sways every bit of the result. */
static inline uint32_t tw_hash(uint32_t seed, uint32_t value)
{
    uint64_t x = ((uint64_t)seed << 32 | value) + 0x9E3779B97F4A7C15U; /* SplitMix64's finaliser */
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9U;
    x = (x ^ x >> 27) * 0x94D049BB133111EBU;
    return (uint32_t)(x >> 32);
}

/* A seed of its own for each cell of a lattice. */
static inline uint32_t tw_hash_cell(uint32_t seed, int64_t column, int64_t row)
{
    return tw_hash(seed + (uint32_t)column * 0x9E3779B1U, (uint32_t)row);
}

/* From 0 up to 1. Use a different `draw` for each decision about one thing. */
static inline double tw_random(uint32_t seed, uint32_t draw)
{
    return tw_hash(seed, draw) * 0x1p-32;
}

/* floor() is a library call on a processor without SSE4. */
static inline int64_t tw_floor(double value)
{
    return (int64_t)value - (value < (double)(int64_t)value);
}

/* Gradient noise from about -1 to 1, with features one unit across. It repeats every `period`
 * units, which is a power of two, or 0 for never. */
double tw_noise(uint32_t seed, double x, double y, uint32_t period);

/* Octaves of noise, each twice as fine and `gain` times as strong as the last. */
double tw_fractal_noise(uint32_t seed, double x, double y, uint32_t period, int octaves,
                        double gain);
