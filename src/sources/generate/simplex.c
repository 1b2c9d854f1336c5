#include "sources/generate/simplex.h"

#include "runtime/base/noise.h"

/* Between equilateral triangles and half squares: (root 3 - 1) / 2, and (3 - root 3) / 6. */
static const double SKEW = 0.36602540378443865, UNSKEW = 0.21132486540518713;

/* Brings the greatest sum of three corners, with gradients of unit length, to 1. */
static const double GAIN = 99.2;

/* Twelve directions, none along an axis: the sine and cosine of 15 and of 45 degrees. */
#define S15 0.25881904510252074
#define C15 0.96592582628906831
#define C45 M_SQRT1_2
static const tw_vec GRADIENTS[] = {{C15, S15},   {C45, C45},  {S15, C15},   {-S15, C15},
                                   {-C45, C45},  {-C15, S15}, {-C15, -S15}, {-C45, -C45},
                                   {-S15, -C15}, {S15, -C15}, {C45, -C45},  {C15, -S15}};

static inline double corner(uint32_t seed, int64_t column, int64_t row, tw_vec at)
{
    double back = (double)(column + row) * UNSKEW;
    tw_vec away = {at.x - ((double)column - back), at.y - ((double)row - back)};
    double weight = tw_max(0.5 - tw_dot(away, away), 0);
    uint64_t pick = (uint64_t)tw_hash_cell(seed, column, row) * TW_COUNT(GRADIENTS) >> 32;
    return weight * weight * (weight * weight) * tw_dot(GRADIENTS[pick], away);
}

double tw_simplex(uint32_t seed, tw_vec at)
{
    double skew = (at.x + at.y) * SKEW;
    int64_t column = tw_floor(at.x + skew);
    int64_t row = tw_floor(at.y + skew);
    bool is_lower = at.x - (double)column > at.y - (double)row;
    return GAIN *
           (corner(seed, column, row, at) + corner(seed, column + is_lower, row + !is_lower, at) +
            corner(seed, column + 1, row + 1, at));
}

double tw_simplex_twice(uint32_t seed, tw_vec at)
{
    /* The shift keeps the octaves' zeros from lining up. */
    tw_vec finer = {2 * at.x + 0.37, 2 * at.y + 0.61};
    return (2 * tw_simplex(seed, at) + tw_simplex(~seed, finer)) / 3;
}
