/* Which depressions are lakes. */
#include "sources/trace/routing.h"

bool tw_route_survey(tw_routing *routing, uint32_t exit)
{
    const tw_routing *r = routing;
    tw_indices *cells = &routing->lake_cells;
    tw_basin basin = {exit, (uint32_t)cells->count, .level_m = r->filled[exit]};
    bool ok = tw_route_mark(r, exit, TW_IS_SURVEYED, cells);
    tw_flood flood = tw_route_flood(r, cells, basin.first);
    for (uint32_t next; ok && tw_flood_next(&flood, &next);)
        if (r->filled[next] > r->heights[next] && !(r->marks[next] & TW_IS_SURVEYED))
            ok = tw_route_mark(r, next, TW_IS_SURVEYED, cells);
    for (; basin.first + basin.count < cells->count; basin.count++) {
        uint32_t cell = cells->items[basin.first + basin.count];
        assert(r->filled[cell] == basin.level_m);
        tw_vec side = r->site->cell_m[cell / r->site->columns];
        basin.area_m2 += side.x * side.y;
        basin.max_depth_m = fmaxf(basin.max_depth_m, r->filled[cell] - r->heights[cell]);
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
