/* A jittered grid of chances over a plot, of which only the part near the visit's box is walked. */
#include "runtime/scenery/scenery.h"

/* So few chances are quicker to try than to divide. */
enum {
    FEW = 24
};

/* Columns and rows, from the first up to the end. */
typedef struct {
    int first[2], end[2];
} cells;

/* NOLINTNEXTLINE(misc-no-recursion): it halves a plot's grid */
static void walk(tw_visit *visit, const tw_chances *chances, tw_vec counts, cells c)
{
    tw_quad part =
        tw_quad_part(chances->land, (tw_box){tw_div((tw_vec){c.first[0], c.first[1]}, counts),
                                             tw_div((tw_vec){c.end[0], c.end[1]}, counts)});
    if (visit->stopped || !tw_visit_meets(visit, &part, chances->reach_m))
        return;
    int columns = c.end[0] - c.first[0];
    int rows = c.end[1] - c.first[1];
    if (columns * rows > FEW && !tw_box_holds_box(visit->box, tw_box_of(part.corners, 4))) {
        int axis = rows > columns;
        cells other = c;
        c.end[axis] = other.first[axis] = (c.first[axis] + c.end[axis]) / 2;
        walk(visit, chances, counts, c);
        walk(visit, chances, counts, other);
        return;
    }
    for (int row = c.first[1]; row < c.end[1] && !visit->stopped; row++) {
        for (int column = c.first[0]; column < c.end[0]; column++) {
            uint32_t own = tw_hash_cell(chances->seed, column, row);
            tw_vec at = tw_quad_at(chances->land, (column + tw_random(own, 8)) / counts.x,
                                   (row + tw_random(own, 9)) / counts.y);
            chances->take(visit, chances->plot, at, own);
        }
    }
}

void tw_visit_chances(tw_visit *visit, const tw_chances *chances)
{
    tw_vec size = tw_quad_size(chances->land);
    int columns = (int)(size.x / chances->spacing_m);
    int rows = (int)(size.y / chances->spacing_m);
    if (columns > 0 && rows > 0)
        walk(visit, chances, (tw_vec){columns, rows}, (cells){{0, 0}, {columns, rows}});
}
