/* A breadth-first flood fill over a raster, whose cells are named by their index, row by row.
 *
 * It hands out the neighbours of each cell of a list, and the caller decides which of them join:
 *
 *     tw_flood flood = tw_flood_begin(columns, rows, TW_BY_SIDES, &cells, 0);
 *     for (uint32_t next; tw_flood_next(&flood, &next);)
 *         if (is_low[next] && !is_wet[next]) {
 *             is_wet[next] = true;
 *             TW_PUSH(job, &cells, next);
 *         }
 *
 * Pushing them on to another list instead advances the flood by one ring. */
#pragma once

#include "runtime/base/job.h"
#include "runtime/geo/d8.h"

#include <assert.h>

/* How many neighbours a cell has. They come west, east, north and south, or in D8's order. */
typedef enum {
    TW_BY_SIDES = 4,
    TW_BY_SIDES_AND_CORNERS = TW_DIRECTIONS,
} tw_connectivity;

typedef struct {
    uint32_t columns, rows;
    tw_connectivity connectivity;
    const tw_indices *cells;
    size_t begun;   /* how many of those */
    uint32_t x, y;  /* of the one in hand */
    unsigned tried; /* of its neighbours */
    int direction;  /* from it to the neighbour that was last handed out */
} tw_flood;

/* Spreads from `cells->items[first]` and all that follow it. The list may grow meanwhile. */
static inline tw_flood tw_flood_begin(uint32_t columns, uint32_t rows, tw_connectivity connectivity,
                                      const tw_indices *cells, size_t first)
{
    assert(first <= cells->count);
    return (tw_flood){columns, rows, connectivity, cells, .begun = first, .tried = connectivity};
}

/* The next neighbour that lies in the raster. False once the list is used up. */
static inline bool tw_flood_next(tw_flood *flood, uint32_t *neighbour)
{
    static const int sides[TW_BY_SIDES] = {4, 0, 2, 6};
    for (;;) {
        if (flood->tried == flood->connectivity) {
            if (flood->begun == flood->cells->count)
                return false;
            uint32_t cell = flood->cells->items[flood->begun++];
            flood->x = cell % flood->columns;
            flood->y = cell / flood->columns;
            flood->tried = 0;
            assert(flood->y < flood->rows);
        }
        unsigned k = flood->tried++;
        flood->direction = flood->connectivity == TW_BY_SIDES ? sides[k] : (int)k;
        uint32_t x = flood->x + (uint32_t)TW_STEP_X[flood->direction];
        uint32_t y = flood->y + (uint32_t)TW_STEP_Y[flood->direction];
        *neighbour = y * flood->columns + x;
        if (x < flood->columns && y < flood->rows) /* -1 has wrapped round */
            return true;
    }
}
