#include "runtime/geo/rings.h"

#include "runtime/base/search.h"
#include "runtime/geo/polyline.h"

/* More bands make a test quicker, but an edge is listed in each that it spans. So there are more
 * than this only for as long as the usual edge spans less than one. */
static const double USUAL_BANDS = 4096;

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

bool tw_rings_add(tw_job *job, tw_rings *rings, const tw_vec *points, size_t count, uint32_t tag)
{
    for (size_t i = 0; i < count; i++)
        if (!TW_PUSH(job, &rings->points, points[i]))
            return false;
    return tw_rings_close(job, rings, tag);
}

void tw_rings_keep(tw_rings *rings, tw_ring ring)
{
    assert(rings->points.count <= ring.first);
    rings->rings.items[rings->rings.count++] =
        (tw_ring){(uint32_t)rings->points.count, ring.count, ring.tag};
    for (uint32_t i = 0; i < ring.count; i++)
        rings->points.items[rings->points.count++] = rings->points.items[ring.first + i];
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

double tw_rings_area_m2(const tw_rings *rings, const tw_ring *first, size_t count)
{
    double twice = 0;
    for (const tw_ring *ring = first; ring < first + count; ring++) {
        const tw_vec *at = &rings->points.items[ring->first];
        for (uint32_t i = 2; i < ring->count; i++)
            twice += tw_cross(tw_sub(at[i - 1], at[0]), tw_sub(at[i], at[0]));
    }
    return twice / 2;
}

const tw_ring *tw_rings_find(const tw_rings *rings, uint32_t point)
{
    assert(rings->rings.count > 0 && point < rings->points.count);
    size_t i;
    TW_SEARCH(i, rings->rings.count - 1, rings->rings.items[i + 1].first <= point);
    return &rings->rings.items[i];
}

static uint32_t band_at(const tw_ring_index *index, double y)
{
    assert(index->bands.count > 0);
    return (uint32_t)tw_clamp((y - index->south) * index->bands_per_unit, 0,
                              (uint32_t)index->bands.count - 1);
}

static uint32_t count_bands(const tw_rings *rings, double height)
{
    double count = (double)rings->points.count;
    double climb = 0;
    for (size_t r = 0; r < rings->rings.count; r++) {
        tw_ring ring = rings->rings.items[r];
        for (uint32_t i = ring.first + 1; i < ring.first + ring.count; i++)
            climb += fabs(rings->points.items[i].y - rings->points.items[i - 1].y);
    }
    return (uint32_t)tw_clamp(tw_max(count * height / climb, USUAL_BANDS), 1, tw_max(count, 1));
}

bool tw_ring_index_build(tw_job *job, const tw_rings *rings, tw_ring_index *index)
{
    const tw_vec *points = rings->points.items;
    tw_box box = tw_box_of(points, rings->points.count);
    uint32_t bands = count_bands(rings, box.max.y - box.min.y);
    bool tall = box.max.y > box.min.y;
    *index = (tw_ring_index){.rings = rings,
                             .south = tall ? box.min.y : 0,
                             .bands_per_unit = tall ? bands / (box.max.y - box.min.y) : 0,
                             .bands.count = bands};
    while (tw_buckets_next_pass(job, &index->bands)) {
        for (size_t r = 0; r < rings->rings.count; r++) {
            tw_ring ring = rings->rings.items[r];
            for (uint32_t edge = ring.first; edge + 1 < ring.first + ring.count; edge++) {
                tw_box span = tw_segment_box(points[edge], points[edge + 1]);
                uint32_t last = band_at(index, span.max.y);
                for (uint32_t band = band_at(index, span.min.y); band <= last; band++)
                    tw_buckets_add(&index->bands, band, edge);
            }
        }
    }
    return index->bands.members != NULL;
}

static double crossing_x(const tw_ring_index *index, uint32_t edge, double y)
{
    const tw_vec *ends = &index->rings->points.items[edge];
    return tw_segment_x_at(ends[0], ends[1], y);
}

const tw_ring *tw_ring_index_find(const tw_ring_index *index, tw_vec p)
{
    bool inside = false;
    double nearest_x = -INFINITY;
    uint32_t nearest = 0;
    uint32_t band = band_at(index, p.y);
    for (size_t i = index->bands.starts[band]; i < index->bands.starts[band + 1]; i++) {
        double x = crossing_x(index, index->bands.members[i], p.y);
        inside ^= x <= p.x;
        if (x <= p.x && x > nearest_x) {
            nearest_x = x;
            nearest = index->bands.members[i];
        }
    }
    return inside ? tw_rings_find(index->rings, nearest) : NULL;
}

uint16_t tw_ring_index_row(const tw_ring_index *index, tw_vec start, double spacing)
{
    assert(spacing > 0);
    uint32_t inside = 0;
    uint32_t band = band_at(index, start.y);
    for (size_t i = index->bands.starts[band]; i < index->bands.starts[band + 1]; i++) {
        double at = (crossing_x(index, index->bands.members[i], start.y) - start.x) / spacing;
        inside ^= UINT32_MAX << (int)ceil(tw_clamp(at, 0, 16));
    }
    return (uint16_t)inside;
}
