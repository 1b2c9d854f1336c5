/* Which depressions are lakes. */
#include "sources/trace/routing.h"

static bool take(tw_routing *r, uint32_t cell, tw_basin *basin)
{
    tw_vec side = r->site->cell_m[cell / r->site->columns];
    r->marks[cell] |= TW_IS_SURVEYED;
    basin->count++;
    basin->area_m2 += side.x * side.y;
    basin->max_depth_m = (float)tw_max(basin->max_depth_m, r->filled[cell] - r->heights[cell]);
    return TW_PUSH(r->job, &r->lake_cells, cell);
}

bool tw_route_survey(tw_routing *routing, uint32_t exit)
{
    tw_indices *cells = &routing->lake_cells;
    tw_basin basin = {exit, (uint32_t)cells->count, .level_m = routing->filled[exit]};
    bool ok = take(routing, exit, &basin);
    for (size_t i = basin.first; ok && i < cells->count; i++) {
        for (int d = 0; ok && d < TW_DIRECTIONS; d++) {
            uint32_t next = tw_neighbour(routing, cells->items[i], d);
            if (routing->filled[next] > routing->heights[next] &&
                !(routing->marks[next] & TW_IS_SURVEYED))
                ok = take(routing, next, &basin);
        }
    }
    /* A hectare of 10 m cells is a hectare, however its sum was rounded. */
    if (basin.area_m2 * (1 + 1e-9) < routing->rules->lake_area_ha * 1e4 ||
        basin.max_depth_m < (float)routing->rules->lake_depth_m) {
        cells->count = basin.first;
        return ok;
    }
    for (size_t i = basin.first; i < cells->count; i++)
        routing->marks[cells->items[i]] |= TW_IS_LAKE;
    return ok && TW_PUSH(routing->job, &routing->lakes, basin);
}
