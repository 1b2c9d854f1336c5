#include "runtime/base/noise.h"
#include <assert.h>

static inline double slope(uint32_t seed, int64_t column, int64_t row, uint32_t mask, double x,
                           double y)
{
    uint32_t bits = tw_hash_cell(seed, column & mask, row & mask);
    return ((bits & 0xFFFF) * 0x1p-15 - 1) * x + ((bits >> 16) * 0x1p-15 - 1) * y;
}

static inline double ease(double t)
{
    return t * t * t * (t * (t * 6 - 15) + 10);
}

double tw_noise(uint32_t seed, double x, double y, uint32_t period)
{
    assert((period & (period - 1)) == 0);
    int64_t column = tw_floor(x);
    int64_t row = tw_floor(y);
    uint32_t mask = period - 1;
    x -= (double)column;
    y -= (double)row;
    double south = slope(seed, column, row, mask, x, y);
    double north = slope(seed, column, row + 1, mask, x, y - 1);
    south += (slope(seed, column + 1, row, mask, x - 1, y) - south) * ease(x);
    north += (slope(seed, column + 1, row + 1, mask, x - 1, y - 1) - north) * ease(x);
    return 1.8 * (south + (north - south) * ease(y));
}

double tw_fractal_noise(uint32_t seed, double x, double y, uint32_t period, int octaves,
                        double gain)
{
    double sum = 0;
    double strength = 1;
    for (int i = 0; i < octaves; i++) {
        sum += strength * tw_noise(tw_hash(seed, (uint32_t)i), x, y, period);
        /* The shift keeps the octaves' zeros from lining up. */
        x = 2 * x + 0.37;
        y = 2 * y + 0.61;
        period *= 2;
        strength *= gain;
    }
    return sum;
}
