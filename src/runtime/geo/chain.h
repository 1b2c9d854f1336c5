/* Putting the pieces of one line in order. A GIS that clips or dissolves leaves them in any. */
#pragma once

#include "runtime/geo/vec.h"

enum {
    TW_MAX_CHAINED = 256, /* chaining takes the square of this, and a reach has two or three */
};

typedef struct {
    tw_vec start, end;
} tw_ends;

/* Begins with the piece that starts farthest from any other's end, and follows each with the one
 * that starts nearest. */
void tw_chain_order(const tw_ends *pieces, size_t count, size_t *order);
