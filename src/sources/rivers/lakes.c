#include "sources/rivers/lakes.h"

#include "sources/rivers/merge.h"

/* A millimetre to the wet side of an edge. */
static const double NUDGE_DEG = 1e-8;

static bool append_ring(tw_job *job, const tw_rings *from, tw_ring ring, uint32_t tag, tw_rings *to)
{
    return tw_rings_add(job, to, &from->points.items[ring.first], ring.count, tag);
}

/* Water is on the left, so the outer shore of a body runs anticlockwise, and its islands follow it.
 */
static bool is_outer(const tw_rings *rings, tw_ring ring)
{
    return tw_ring_area_m2(rings, ring) > 0;
}

static bool borders_sea(const tw_rings *rings, tw_ring ring, const tw_ring_index *sea)
{
    const tw_vec *at = &rings->points.items[ring.first];
    for (uint32_t i = 1; i < ring.count; i++) {
        tw_vec nudge = tw_scale(tw_left(tw_unit(tw_sub(at[i], at[i - 1]))), NUDGE_DEG);
        if (tw_ring_index_find(sea, tw_add(tw_lerp(at[i - 1], at[i], 0.5), nudge)))
            return true;
    }
    return false;
}

static bool tag_seas(tw_job *job, tw_rings *shores, const tw_ring_index *old_sea, tw_rings *sea)
{
    tw_ring *rings = shores->rings.items;
    for (size_t first = 0, end; first < shores->rings.count; first = end) {
        bool is_sea = borders_sea(shores, rings[first], old_sea);
        for (end = first + 1; end < shores->rings.count && !is_outer(shores, rings[end]); end++)
            is_sea = is_sea || borders_sea(shores, rings[end], old_sea);
        for (size_t i = first; is_sea && i < end; i++) {
            rings[i].tag = TW_SEA;
            if (!append_ring(job, shores, rings[i], TW_SEA, sea))
                return false;
        }
    }
    return true;
}

bool tw_lakes_merge(tw_job *job, const tw_rings *lakes, const char *source, tw_box window,
                    tw_rings *sea, tw_rings *shores)
{
    tw_rings old_sea = *sea;
    tw_rings all = {0};
    tw_ring_index index;
    bool ok = tw_ring_index_build(job, &old_sea, &index);
    for (size_t i = 0; ok && i < old_sea.rings.count; i++)
        ok = append_ring(job, &old_sea, old_sea.rings.items[i], UINT32_MAX, &all);
    for (size_t i = 0; ok && i < lakes->rings.count; i++)
        ok = append_ring(job, lakes, lakes->rings.items[i], lakes->rings.items[i].tag, &all);
    *sea = *shores = (tw_rings){0};
    tw_merge merge = {.polygons = &all, .source = source, .window = window, .tag = TW_LAKE};
    return ok && tw_polygons_merge(job, &merge, shores) && tag_seas(job, shores, &index, sea);
}
