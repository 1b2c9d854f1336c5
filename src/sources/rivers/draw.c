/* Taking the lines of the kept rivers that are near the area, and making them meet. */
#include "runtime/geo/chain.h"

#include "runtime/geo/polyline.h"
#include "sources/rivers/rivers.h"

#include <string.h>

/* About two metres. */
static const double TOUCHING_DEG = 2e-5;

static void reverse(tw_vec *points, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        tw_vec first = points[i];
        points[i] = points[count - 1 - i];
        points[count - 1 - i] = first;
    }
}

static bool copy_line(tw_job *job, const tw_line *source, tw_box window, tw_river *river,
                      tw_line *drawn, tw_irregularities *found)
{
    size_t first = drawn->count;
    size_t count = river->drawn.count;
    if (!TW_RESERVE(job, drawn, count + 1))
        return false;
    tw_vec at = tw_box_middle(window);
    for (size_t i = 0; i < count; i++) {
        tw_vec given = source->items[river->drawn.first + i];
        at = drawn->items[first + i] = (tw_vec){tw_longitude_near(given.x, at.x), given.y};
    }
    river->drawn = (tw_point_span){0, 0};
    /* The box of a line across the 180th meridian spans the world, and meets every window. */
    if (count < 2 || !tw_boxes_meet(window, tw_box_of(drawn->items + first, count)))
        return true;
    found->bridged += river->bridged;
    if (river->reversed)
        reverse(drawn->items + first, count);
    river->drawn = (tw_point_span){(uint32_t)first, (uint32_t)count};
    drawn->count += count + 1; /* with room for close_gaps */
    return true;
}

static tw_ends ends_of(const tw_rivers *rivers, uint32_t index)
{
    tw_point_span line = rivers->kept.items[index].drawn;
    return (tw_ends){rivers->drawn.items[line.first],
                     rivers->drawn.items[line.first + line.count - 1]};
}

static double gap_to(tw_vec p, tw_ends other)
{
    return tw_min(tw_distance(p, other.start), tw_distance(p, other.end));
}

/* A line's start should meet the river above it, and its end the river below. */
static bool runs_upstream(const tw_rivers *rivers, uint32_t index)
{
    const tw_river *river = &rivers->kept.items[index];
    uint32_t below = tw_river_if_drawn(rivers, river->next);
    uint32_t other = below != TW_NO_RIVER ? below : tw_river_if_drawn(rivers, river->main);
    other = other != TW_NO_RIVER ? other : tw_river_if_drawn(rivers, river->twin);
    if (other == TW_NO_RIVER)
        return false;
    tw_ends own = ends_of(rivers, index);
    double at_start = gap_to(own.start, ends_of(rivers, other));
    double at_end = gap_to(own.end, ends_of(rivers, other));
    /* Only a wide margin counts: after a clip, neither end may touch. */
    return other == below ? 4 * at_start < at_end : 4 * at_end < at_start;
}

static size_t turn_downstream(tw_rivers *rivers)
{
    size_t count = 0;
    for (uint32_t i = 0; i < rivers->kept.count; i++) {
        tw_point_span line = rivers->kept.items[i].drawn;
        if (line.count > 0 && !rivers->kept.items[i].is_waterway && runs_upstream(rivers, i)) {
            reverse(rivers->drawn.items + line.first, line.count);
            count++;
        }
    }
    return count;
}

/* The first point after `p`, if that lies on the line and at neither of its ends; else 0. */
static uint32_t point_after(const tw_rivers *rivers, tw_point_span line, tw_vec p)
{
    const tw_vec *at = &rivers->drawn.items[line.first];
    if (tw_distance(p, at[0]) < TOUCHING_DEG || tw_distance(p, at[line.count - 1]) < TOUCHING_DEG)
        return 0;
    return tw_line_touches(at, line.count, p, TOUCHING_DEG);
}

/* Pieces of a reach from clips that overlap share a stretch, which the lower one keeps. */
static void trim_overlaps(tw_rivers *rivers)
{
    for (size_t i = 0; i < rivers->kept.count; i++) {
        tw_river *river = &rivers->kept.items[i];
        if (river->drawn.count == 0 || tw_river_if_drawn(rivers, river->next) == TW_NO_RIVER ||
            rivers->kept.items[river->next].id != river->id)
            continue;
        tw_vec start = ends_of(rivers, river->next).start;
        uint32_t after = point_after(rivers, river->drawn, start);
        if (after > 0) {
            rivers->drawn.items[river->drawn.first + after] = start;
            river->drawn.count = after + 1;
        }
    }
}

/* An arm that begins short of its split is copied, with the split for its first point. */
static bool reach_back(tw_job *job, tw_rivers *rivers)
{
    tw_line *drawn = &rivers->drawn;
    for (uint32_t i = 0; i < rivers->kept.count; i++) {
        tw_river *arm = &rivers->kept.items[i];
        if (arm->drawn.count == 0 || tw_river_if_drawn(rivers, arm->twin) == TW_NO_RIVER)
            continue;
        tw_vec split = ends_of(rivers, arm->twin).start;
        if (tw_equal(split, ends_of(rivers, i).start))
            continue;
        arm->gap_m += (float)tw_earth_distance(split, ends_of(rivers, i).start);
        if (!TW_RESERVE(job, drawn, arm->drawn.count + 2))
            return false;
        tw_vec *copy = &drawn->items[drawn->count];
        copy[0] = split;
        memcpy(copy + 1, &drawn->items[arm->drawn.first], arm->drawn.count * sizeof *copy);
        arm->drawn = (tw_point_span){(uint32_t)drawn->count, arm->drawn.count + 1};
        drawn->count += arm->drawn.count + 1; /* with room for close_gaps */
    }
    return true;
}

/* Clipping or rounding may have parted a reach from the next. Returns how many gaps were wide. */
static size_t close_gaps(tw_rivers *rivers)
{
    size_t wide = 0;
    for (size_t i = 0; i < rivers->kept.count; i++) {
        tw_river *river = &rivers->kept.items[i];
        if (river->drawn.count == 0 || tw_river_if_drawn(rivers, river->next) == TW_NO_RIVER)
            continue;
        tw_vec *end = &rivers->drawn.items[river->drawn.first + river->drawn.count - 1];
        end[1] = ends_of(rivers, river->next).start;
        if (tw_equal(end[0], end[1]))
            continue;
        river->drawn.count++;
        river->gap_m += (float)tw_earth_distance(end[0], end[1]);
        wide += !river->is_waterway && tw_distance(end[0], end[1]) > TW_WIDE_GAP_DEG;
    }
    return wide;
}

size_t tw_rivers_turn_from_sea(tw_rivers *rivers, const tw_ring_index *sea)
{
    size_t count = 0;
    for (uint32_t i = 0; i < rivers->kept.count; i++) {
        const tw_river *river = &rivers->kept.items[i];
        bool is_lone = river->end == TW_END_STRANDED && river->main == TW_NO_RIVER &&
                       river->twin == TW_NO_RIVER && !tw_river_is_linked_by_ends(rivers, river);
        if (is_lone && river->drawn.count > 0 && !tw_river_is_coarse(river) &&
            tw_ring_index_find(sea, ends_of(rivers, i).start) &&
            !tw_ring_index_find(sea, ends_of(rivers, i).end)) {
            reverse(rivers->drawn.items + river->drawn.first, river->drawn.count);
            count++;
        }
    }
    return count;
}

bool tw_rivers_draw(tw_job *job, const tw_catalogue *catalogue, tw_box window, tw_rivers *rivers,
                    tw_irregularities *found)
{
    *found = catalogue->found;
    if (!tw_catalogue_choose(job, catalogue, window, rivers))
        return false;
    for (size_t i = 0; i < rivers->kept.count; i++)
        if (!copy_line(job, &catalogue->rivers.drawn, window, &rivers->kept.items[i],
                       &rivers->drawn, found))
            return false;
    trim_overlaps(rivers);
    if (!found->linked_by_ends)
        found->reversed = turn_downstream(rivers);
    if (!reach_back(job, rivers))
        return false;
    found->bridged += close_gaps(rivers);
    return true;
}
