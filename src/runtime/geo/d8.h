/* D8: the eight neighbours of a cell in a raster whose row 0 is in the north. Directions run
 * anticlockwise from east, so the even ones are the sides. */
#pragma once

enum {
    TW_DIRECTIONS = 8
};

static const int TW_STEP_X[TW_DIRECTIONS] = {1, 1, 0, -1, -1, -1, 0, 1};
static const int TW_STEP_Y[TW_DIRECTIONS] = {0, -1, -1, -1, 0, 1, 1, 1};

/* The direction that leads back. */
static inline unsigned char tw_opposite(int direction)
{
    return (unsigned char)((direction + TW_DIRECTIONS / 2) % TW_DIRECTIONS);
}
