/* The level that the heights suggest for each lake. */
#include "sources/drape/draper.h"

#include <stdlib.h>

enum {
    SAMPLES_ACROSS = 48
};

/* Most heightmaps show a lake's surface. It is taken for one if its middle half is this level. */
static const double LEVEL_WITHIN_M = 1;

/* Otherwise the water stands near the lowest of its shore, but above the odd pit or the outlet. */
static const double SHORE_SHARE = 0.1;

typedef TW_LIST(float) height_list;

uint32_t tw_draper_water_at(const tw_draper *d, tw_vec at)
{
    const tw_network *network = d->network;
    const tw_ring *ring = tw_ring_index_find(&d->shores, at);
    if (!ring || ring->tag == TW_SEA)
        return ring ? TW_IN_SEA : TW_ON_LAND;
    const tw_lake *lake =
        tw_network_lake_of_ring(network, (uint32_t)(ring - network->shores.rings.items));
    return lake ? (uint32_t)(lake - network->lakes.items) : TW_ON_LAND;
}

static int compare_heights(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static void sort(height_list *heights)
{
    if (heights->count > 0)
        qsort(heights->items, heights->count, sizeof(float), compare_heights);
}

static float quantile(const height_list *sorted, double share)
{
    return sorted->count ? sorted->items[(size_t)(share * (double)(sorted->count - 1))] : NAN;
}

static bool sample(const tw_draper *d, tw_vec at, height_list *heights)
{
    double ground_m = tw_draper_ground_m(d, at);
    return isnan(ground_m) || TW_PUSH(d->job, heights, (float)ground_m);
}

static bool sample_inside(const tw_draper *d, uint32_t index, tw_box box, height_list *heights)
{
    tw_vec step = tw_scale(tw_sub(box.max, box.min), 1.0 / SAMPLES_ACROSS);
    for (int y = 0; y < SAMPLES_ACROSS; y++) {
        for (int x = 0; x < SAMPLES_ACROSS; x++) {
            tw_vec at = tw_add(box.min, tw_mul(step, (tw_vec){x + 0.5, y + 0.5}));
            if (tw_draper_water_at(d, at) == index && !sample(d, at, heights))
                return false;
        }
    }
    sort(heights);
    return true;
}

static bool sample_shore(const tw_draper *d, const tw_vec *ring, uint32_t count,
                         height_list *heights)
{
    for (uint32_t i = 1; i < count; i++) {
        int pieces = (int)ceil(tw_distance(ring[i - 1], ring[i]) / d->cell_m);
        for (int k = 0; k < pieces; k++)
            if (!sample(d, tw_lerp(ring[i - 1], ring[i], (double)k / pieces), heights))
                return false;
    }
    sort(heights);
    return true;
}

/* The level is NaN if there are no heights. */
static bool measure(const tw_draper *d, uint32_t index, height_list *inside, height_list *shore)
{
    const tw_rings *shores = &d->network->shores;
    tw_lake *lake = &d->network->lakes.items[index];
    tw_ring ring = shores->rings.items[lake->first_ring];
    const tw_vec *outline = &shores->points.items[ring.first];
    inside->count = shore->count = 0;
    if (!sample_inside(d, index, tw_box_of(outline, ring.count), inside) ||
        !sample_shore(d, outline, ring.count, shore))
        return false;
    bool is_level = quantile(inside, 0.75) - quantile(inside, 0.25) <= LEVEL_WITHIN_M;
    lake->level_m = is_level ? quantile(inside, 0.5) : quantile(shore, SHORE_SHARE);
    lake->max_depth_m = fmaxf(lake->level_m - quantile(inside, 0), 0);
    lake->area_m2 = round(tw_max(lake->area_m2, 0));
    return true;
}

/* An outline runs anticlockwise, and its islands follow it. */
bool tw_draper_list_lakes(tw_draper *d, tw_job *keeper)
{
    tw_network *network = d->network;
    for (uint32_t i = 0; i < network->shores.rings.count; i++) {
        tw_ring ring = network->shores.rings.items[i];
        if (ring.tag != TW_LAKE)
            continue;
        double area_m2 = tw_ring_area_m2(&network->shores, ring);
        bool is_island = area_m2 < 0 && i > 0 && tw_network_lake_of_ring(network, i - 1);
        tw_lake fresh = {
            .id = (int64_t)network->lakes.count + 1, .first_ring = i, .outflow = TW_NO_REACH};
        if (!is_island && !TW_PUSH(keeper, &network->lakes, fresh))
            return false;
        network->lakes.items[network->lakes.count - 1].ring_count++;
        network->lakes.items[network->lakes.count - 1].area_m2 += area_m2;
    }
    height_list inside = {0};
    height_list shore = {0};
    for (uint32_t i = 0; i < network->lakes.count; i++)
        if (!measure(d, i, &inside, &shore))
            return false;
    return true;
}
