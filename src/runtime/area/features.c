/* Lakes, falls and shores, for the library's users. */
#include "runtime/area/area.h"

const char *tw_fall_cause_name(tw_fall_cause cause)
{
    static const char *const names[] = {"step", "hanging tributary", "lake outlet", "sea cliff"};
    return names[(unsigned)cause < TW_COUNT(names) ? cause : TW_FALL_STEP];
}

bool tw_area_lake(const tw_area *area, size_t lake, tw_lake_info *info)
{
    if (lake >= area->network.lakes.count)
        return false;
    const tw_lake *stored = &area->network.lakes.items[lake];
    tw_lake_info full = {.size = sizeof full,
                         .id = stored->id,
                         .level_m = stored->level_m,
                         .max_depth_m = stored->max_depth_m,
                         .area_m2 = stored->area_m2,
                         .outflow = stored->outflow == TW_NO_REACH ? -1 : (int64_t)stored->outflow,
                         .first_shore = stored->first_ring,
                         .shore_count = stored->ring_count};
    return tw_copy_sized(info, &full);
}

bool tw_area_shore(const tw_area *area, size_t shore, tw_shore_info *info)
{
    const tw_rings *shores = &area->network.shores;
    if (shore >= shores->rings.count)
        return false;
    tw_ring ring = shores->rings.items[shore];
    tw_shore_info full = {sizeof full, (tw_kind)ring.tag, &shores->points.items[ring.first].x,
                          ring.count};
    return tw_copy_sized(info, &full);
}

tw_kind tw_area_shore_kind(const tw_area *area, size_t shore, size_t edge)
{
    const tw_rings *shores = &area->network.shores;
    if (shore >= shores->rings.count || edge >= shores->rings.items[shore].count - 1)
        return TW_OUTSIDE;
    return tw_shore_kind(&area->network, shores->rings.items[shore].first + (uint32_t)edge);
}

bool tw_area_fall(const tw_area *area, size_t fall, tw_fall_info *info)
{
    const tw_network *network = &area->network;
    if (fall >= network->falls.count)
        return false;
    const tw_fall *stored = &network->falls.items[fall];
    const tw_point *points = &network->points.items[network->reaches.items[stored->reach].first];
    const tw_point *lip = &points[stored->lip];
    const tw_point *foot = &points[stored->foot];
    tw_fall_info full = {.size = sizeof full,
                         .reach = stored->reach,
                         .cause = (tw_fall_cause)stored->cause,
                         .lip = {lip->at.x, lip->at.y, lip->height_m},
                         .foot = {foot->at.x, foot->at.y, foot->height_m},
                         .along_m = tw_points_length_m(points, stored->lip + 1),
                         .run_m = tw_points_length_m(lip, stored->foot - stored->lip + 1),
                         .drop_m = (double)lip->height_m - foot->height_m,
                         .width_m = lip->width_m};
    return tw_copy_sized(info, &full);
}
