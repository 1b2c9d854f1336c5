/* Asking about many points at once. */
#include "area/sample.h"

#define PUT(name)                                                                                  \
    if (b->name)                                                                                   \
    b->name[i] = water.name

static void describe(const tw_area *area, const tw_batch *b, size_t i)
{
    tw_water water = {.size = sizeof water};
    if (b->lat)
        tw_water_at_lat_lon(area, b->lat[i], b->lon[i], &water);
    else
        tw_water_at(area, b->x_m[i], b->y_m[i], &water);
    if (b->is_water)
        b->is_water[i] = water.bank_m < 0;
    if (b->kind)
        b->kind[i] = (uint8_t)water.kind;
    PUT(bank_m);
    PUT(bank_x);
    PUT(bank_y);
    PUT(flow_x_mps);
    PUT(flow_y_mps);
    PUT(blend);
    PUT(reach);
    PUT(reach_id);
    PUT(width_m);
    PUT(discharge_m3s);
}

bool tw_water_batch(const tw_area *area, const tw_batch *batch)
{
    tw_batch b = {.size = sizeof b};
    tw_copy_sized(&b, batch);
    if (!(b.x_m && b.y_m && !b.lat && !b.lon) && !(b.lat && b.lon && !b.x_m && !b.y_m))
        return b.count == 0;
    for (size_t i = 0; i < b.count; i++)
        describe(area, &b, i);
    return true;
}
