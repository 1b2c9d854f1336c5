#include "runtime/geo/rings.h"

/* More bands make a test quicker, but each edge that spans the outline is listed in all of them. */
enum {
    MAX_BANDS = 4096
};

bool tw_rings_close(tw_job *job, tw_rings *rings, uint32_t tag)
{
    tw_line *points = &rings->points;
    tw_ring last = rings->rings.count ? rings->rings.items[rings->rings.count - 1] : (tw_ring){0};
    uint32_t first = last.first + last.count;
    if (points->count == first)
        return true;
    tw_vec start = points->items[first];
    if (!tw_equal(start, points->items[points->count - 1]) && !TW_PUSH(job, points, start))
        return false;
    if (points->count - first >= 4)
        return TW_PUSH(job, &rings->rings, (tw_ring){first, (uint32_t)points->count - first, tag});
    points->count = first;
    return true;
}

bool tw_rings_are_sound(const tw_rings *rings)
{
    const tw_vec *points = rings->points.items;
    size_t next = 0;
    for (size_t i = 0; i < rings->rings.count; i++) {
        tw_ring ring = rings->rings.items[i];
        if (ring.first != next || ring.count < 4 || ring.count > rings->points.count - next ||
            !tw_equal(points[next], points[next + ring.count - 1]))
            return false;
        next += ring.count;
    }
    for (size_t i = 0; i < next; i++)
        if (!tw_is_position(points[i]))
            return false;
    return next == rings->points.count;
}

double tw_ring_area_m2(const tw_rings *rings, tw_ring ring)
{
    const tw_vec *at = &rings->points.items[ring.first];
    double twice = 0;
    for (uint32_t i = 2; i < ring.count; i++)
        twice += tw_cross(tw_sub(at[i - 1], at[0]), tw_sub(at[i], at[0]));
    return twice / 2;
}

const tw_ring *tw_rings_find(const tw_rings *rings, uint32_t point)
{
    size_t low = 0;
    for (size_t high = rings->rings.count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(rings->rings.items[middle].first <= point ? &low : &high) = middle;
    }
    return &rings->rings.items[low];
}

static uint32_t band_at(const tw_ring_index *index, double y)
{
    return (uint32_t)tw_clamp((y - index->south) * index->bands_per_unit, 0, index->band_count - 1);
}

/* A counting sort. The first pass, with no `edges` yet, counts each band; the second fills each
 * from its end, which leaves `band_starts` at the starts. */
static void file_edges(tw_ring_index *index)
{
    const tw_vec *points = index->rings->points.items;
    for (size_t r = 0; r < index->rings->rings.count; r++) {
        tw_ring ring = index->rings->rings.items[r];
        for (uint32_t edge = ring.first; edge + 1 < ring.first + ring.count; edge++) {
            uint32_t last = band_at(index, tw_max(points[edge].y, points[edge + 1].y));
            for (uint32_t band = band_at(index, tw_min(points[edge].y, points[edge + 1].y));
                 band <= last; band++) {
                if (index->edges)
                    index->edges[--index->band_starts[band]] = edge;
                else
                    index->band_starts[band]++;
            }
        }
    }
}

bool tw_ring_index_build(tw_job *job, const tw_rings *rings, tw_ring_index *index)
{
    tw_box box = tw_box_of(rings->points.items, rings->points.count);
    uint32_t bands = (uint32_t)tw_clamp((double)rings->points.count, 1, MAX_BANDS);
    bool tall = box.max.y > box.min.y;
    *index = (tw_ring_index){.rings = rings,
                             .south = tall ? box.min.y : 0,
                             .bands_per_unit = tall ? bands / (box.max.y - box.min.y) : 0,
                             .band_count = bands,
                             .band_starts = TW_NEW(job, size_t, bands + 1)};
    if (!index->band_starts)
        return false;
    file_edges(index);
    for (uint32_t band = 0; band < bands; band++)
        index->band_starts[band + 1] += index->band_starts[band];
    index->edges = TW_NEW(job, uint32_t, index->band_starts[bands]);
    if (index->edges)
        file_edges(index);
    return index->edges != NULL;
}

/* Where the edge crosses the line at y; infinitely far east if it doesn't. */
static double crossing_x(const tw_ring_index *index, uint32_t edge, double y)
{
    tw_vec a = index->rings->points.items[edge];
    tw_vec b = index->rings->points.items[edge + 1];
    return (a.y > y) != (b.y > y) ? tw_mix(a.x, b.x, (y - a.y) / (b.y - a.y)) : INFINITY;
}

const tw_ring *tw_ring_index_find(const tw_ring_index *index, tw_vec p)
{
    bool inside = false;
    double nearest_x = -INFINITY;
    uint32_t nearest = 0;
    uint32_t band = band_at(index, p.y);
    for (size_t i = index->band_starts[band]; i < index->band_starts[band + 1]; i++) {
        double x = crossing_x(index, index->edges[i], p.y);
        inside ^= x <= p.x;
        if (x <= p.x && x > nearest_x) {
            nearest_x = x;
            nearest = index->edges[i];
        }
    }
    return inside ? tw_rings_find(index->rings, nearest) : NULL;
}

uint16_t tw_ring_index_row(const tw_ring_index *index, tw_vec start, double spacing)
{
    uint32_t inside = 0;
    uint32_t band = band_at(index, start.y);
    for (size_t i = index->band_starts[band]; i < index->band_starts[band + 1]; i++) {
        double at = (crossing_x(index, index->edges[i], start.y) - start.x) / spacing;
        inside ^= UINT32_MAX << (int)ceil(tw_clamp(at, 0, 16));
    }
    return (uint16_t)inside;
}
