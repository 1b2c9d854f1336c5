#include "sources/rivers/follow.h"

#include "sources/banks/flow/flow.h"

/* A line that is no staircase but has segments this long was drawn for a small map, and may lie
 * this share of one from its river. */
static const double GENERALISED_SEGMENT_M = 500, STRAY_SEGMENTS = 0.25;

/* A canal's segments are long because it is straight. */
static const double LEAST_GENERALISED_WIDTH_M = 50;

float tw_river_stray_m(const tw_rivers *rivers, const tw_river *river)
{
    if (river->stair_m > 0 || river->width_m < LEAST_GENERALISED_WIDTH_M)
        return river->stair_m;
    const tw_vec *line = &rivers->drawn.items[river->drawn.first];
    double length_m = 0;
    for (uint32_t i = 1; i < river->drawn.count; i++)
        length_m += tw_earth_distance(line[i - 1], line[i]);
    double segment_m = length_m / (river->drawn.count - 1);
    return segment_m < GENERALISED_SEGMENT_M
               ? 0
               : (float)tw_min(STRAY_SEGMENTS * segment_m, TW_HYDRORIVERS_STAIR_M);
}

bool tw_import_follow_channels(tw_job *job, const tw_import *import, const tw_waters *waters,
                               const tw_terrain *terrain, tw_imported *imported,
                               tw_network *network)
{
    const tw_rivers *rivers = &imported->rivers;
    float *stray_m = TW_NEW(job, float, network->reaches.count);
    if (!stray_m)
        return false;
    for (const tw_river *river = rivers->kept.items;
         river < rivers->kept.items + rivers->kept.count; river++)
        if (river->reach != TW_NO_REACH)
            stray_m[river->reach] = tw_river_stray_m(rivers, river);
    tw_channel_input input = {waters, stray_m, imported->surveyed.source != NULL, import->area};
    if (!tw_channels_follow(job, &input, network, &imported->channels))
        return false;
    tw_flow_input flow = {waters,       imported->channels.point_of,       terrain, &import->frame,
                          import->area, tw_import_margin_m(import, rivers)};
    return tw_flow_fill(job, &flow, network);
}
