/* A quadtree over the tiles. Each square keeps those of its parent's segments that can win in it.
 */
#include "bake/kernel/bins.h"

#include <string.h>

enum {
    BAND_TILES = 16, /* the rows that a thread takes at once; a power of two */
    LONG_LIST = 64,  /* a tile's list that is worth thinning */
    PROBES_A_SIDE = 4,
    PROBES = PROBES_A_SIDE * PROBES_A_SIDE,
};

/* Keeps segments that only rounding would rule out. */
static const double SLACK_TEXELS = 1e-3;

/* The same, for sums in floats. */
static const double PROBE_SLACK_TEXELS = 1.0 / 16;

typedef struct {
    uint32_t column, row, side; /* in tiles */
} square;

/* A run of the band's stack: rivers, then shores. */
typedef struct {
    size_t first, rivers, shores;
} candidates;

/* One band of rows, and what has been found in it. */
typedef struct {
    tw_job job;
    const tw_bins *all;
    tw_indices stack;
    TW_LIST(tw_vec) offsets; /* from each candidate to the square's centre */
    TW_LIST(tw_bin) bins;
    tw_indices lists;
} band;

static tw_segment segment_between(const tw_grid *grid, tw_vec from, tw_vec to, tw_kind kind)
{
    tw_vec start = tw_grid_from_metres(grid, from);
    tw_vec span = tw_sub(tw_grid_from_metres(grid, to), start);
    double length = tw_length(span);
    return (tw_segment){.start = start,
                        .direction = length > 0 ? tw_scale(span, 1 / length) : (tw_vec){1, 0},
                        .length = length,
                        .kind = kind};
}

static tw_segment river_segment(const tw_grid *grid, const tw_point *a)
{
    tw_segment segment = segment_between(grid, a[0].at, a[1].at, TW_RIVER);
    double start = a[0].width_m / grid->texel_m;
    double end = a[1].width_m / grid->texel_m;
    segment.half_start = (float)(tw_max(start, TW_MIN_WIDTH_TEXELS) / 2);
    segment.half_end = (float)(tw_max(end, TW_MIN_WIDTH_TEXELS) / 2);
    segment.half_true = (float)(tw_min(start, end) / 2);
    return segment;
}

static bool make_segments(tw_job *job, tw_bins *bins)
{
    const tw_network *network = bins->network;
    const tw_point *points = network->points.items;
    const tw_vec *shore = network->shores.points.items;
    bins->rivers = TW_NEW(job, tw_segment, network->points.count);
    bins->shores = TW_NEW(job, tw_segment, network->shores.points.count);
    if (!bins->rivers || !bins->shores)
        return false;
    for (size_t i = 0; i + 1 < network->points.count; i++)
        if (points[i].reach == points[i + 1].reach)
            bins->rivers[i] = river_segment(&bins->grid, &points[i]);
    for (size_t r = 0; r < network->shores.rings.count; r++) {
        tw_ring ring = network->shores.rings.items[r];
        for (uint32_t i = ring.first; i + 1 < ring.first + ring.count; i++)
            bins->shores[i] =
                segment_between(&bins->grid, shore[i], shore[i + 1], tw_shore_kind(network, i));
    }
    return true;
}

static inline tw_vec offset_from(const tw_segment *s, tw_vec p)
{
    tw_vec offset = tw_sub(p, s->start);
    return tw_sub(offset,
                  tw_scale(s->direction, tw_clamp(tw_dot(offset, s->direction), 0, s->length)));
}

static inline double widest_half(const tw_segment *s)
{
    return tw_max(s->half_start, s->half_end);
}

/* A square answers from the area's rim, half a texel before its first texel, to the first texel of
 * the next square. */
static double half_side_of(square q)
{
    return (q.side * TW_TILE + 0.5) / 2;
}

static tw_vec center_of(square q)
{
    return (tw_vec){q.column * TW_TILE - 0.5 + half_side_of(q),
                    q.row * TW_TILE - 0.5 + half_side_of(q)};
}

/* Copies to `kept` the segments that can be the nearest somewhere in the square, and returns their
 * count. `least` falls to a lower bound on their distance.
 *
 * Distance to a segment is convex. So a candidate's is nowhere below its tangent plane at the
 * centre, and if that plane is above the favourite's distance at all four corners, it is above it
 * everywhere between them. */
static size_t cull(const tw_segment *segments, const uint32_t *listed, size_t count, square q,
                   tw_vec *offsets, uint32_t *kept, double *least)
{
    tw_vec center = center_of(q);
    double half = half_side_of(q);
    const tw_segment *favourite = NULL;
    double nearest = INFINITY;
    for (size_t i = 0; i < count; i++) {
        offsets[i] = offset_from(&segments[listed[i]], center);
        double squared = tw_dot(offsets[i], offsets[i]);
        favourite = squared < nearest ? &segments[listed[i]] : favourite;
        nearest = tw_min(nearest, squared);
    }
    if (!favourite)
        return 0;
    double corners[4];
    for (int k = 0; k < 4; k++) {
        tw_vec corner = {center.x + (k & 1 ? half : -half), center.y + (k & 2 ? half : -half)};
        corners[k] = tw_length(offset_from(favourite, corner)) - favourite->half_true;
    }
    size_t kept_count = 0;
    for (size_t i = 0; i < count; i++) {
        double distance = tw_length(offsets[i]);
        tw_vec rise = tw_scale(offsets[i], half / tw_max(distance, SLACK_TEXELS / 16));
        double level = distance - widest_half(&segments[listed[i]]) - SLACK_TEXELS;
        double margin = tw_max(tw_max(corners[0] + rise.x, corners[1] - rise.x) + rise.y,
                               tw_max(corners[2] + rise.x, corners[3] - rise.x) - rise.y);
        double lowest = level - fabs(rise.x) - fabs(rise.y);
        bool keep = (level <= margin) & (lowest < TW_CLAMP_TEXELS);
        kept[kept_count] = listed[i];
        kept_count += keep;
        *least = tw_min(*least, lowest);
    }
    return kept_count;
}

/* The middles of a tile's sixteenths, from its centre, in half sides of one. */
static const float PROBE_X[PROBES] = {-3, -1, 1, 3, -3, -1, 1, 3, -3, -1, 1, 3, -3, -1, 1, 3};
static const float PROBE_Y[PROBES] = {-3, -3, -3, -3, -1, -1, -1, -1, 1, 1, 1, 1, 3, 3, 3, 3};

static inline void probe(const tw_segment *s, square q, float squares[restrict PROBES])
{
    tw_vec start = tw_sub(s->start, center_of(q));
    tw_vec unit = tw_scale(s->direction, half_side_of(q) / PROBES_A_SIDE);
    float x = (float)unit.x;
    float y = (float)unit.y;
    float aside = (float)tw_cross(start, s->direction);
    float from = (float)tw_dot(start, s->direction);
    float to = (float)(tw_dot(start, s->direction) + s->length);
#pragma omp simd
    for (int k = 0; k < PROBES; k++) {
        float along = PROBE_X[k] * x + PROBE_Y[k] * y;
        float across = PROBE_Y[k] * x - PROBE_X[k] * y + aside;
        float on_line = along > from ? along : from;
        on_line = on_line < to ? on_line : to;
        squares[k] = across * across + (along - on_line) * (along - on_line);
    }
}

/* Among dense streams, the one at a tile's centre is far from its corners and rules out little. But
 * a segment can't win in a sixteenth of the tile if it is farther from its middle than another is,
 * by more than its diagonal. */
static size_t thin_out(const tw_segment *segments, uint32_t *listed, size_t count, square q)
{
    assert(count > 0 && q.side == 1);
    float squares[PROBES];
    float bounds[PROBES];
    probe(&segments[listed[0]], q, bounds);
    for (size_t i = 1; i < count; i++) {
        probe(&segments[listed[i]], q, squares);
#pragma omp simd
        for (int k = 0; k < PROBES; k++)
            bounds[k] = squares[k] < bounds[k] ? squares[k] : bounds[k];
    }
    for (int k = 0; k < PROBES; k++)
        bounds[k] = (float)(sqrtf(bounds[k]) + 2 * M_SQRT2 * half_side_of(q) / PROBES_A_SIDE +
                            PROBE_SLACK_TEXELS);
    size_t kept_count = 0;
    for (size_t i = 0; i < count; i++) {
        float half = (float)widest_half(&segments[listed[i]]);
        int wins = 0;
        probe(&segments[listed[i]], q, squares);
#pragma omp simd reduction(| : wins)
        for (int k = 0; k < PROBES; k++)
            wins |= squares[k] <= (bounds[k] + half) * (bounds[k] + half);
        listed[kept_count] = listed[i];
        kept_count += (size_t)wins;
    }
    return kept_count;
}

static size_t keep_winners(band *b, const tw_segment *segments, const uint32_t *listed,
                           size_t count, square q, uint32_t *kept, double *least)
{
    count = cull(segments, listed, count, q, b->offsets.items, kept, least);
    return q.side == 1 && count > LONG_LIST ? thin_out(segments, kept, count, q) : count;
}

static void fill_cover(const tw_bins *all, square q)
{
    const tw_grid *grid = &all->grid;
    tw_vec first = tw_grid_to_metres(grid, (tw_vec){q.column * TW_TILE, q.row * TW_TILE});
    const tw_ring *ring = tw_ring_index_find(&all->shore_index, first);
    uint32_t across = tw_tiles_across(grid->columns);
    for (size_t row = q.row; ring && row < q.row + q.side && row < tw_tiles_across(grid->rows);
         row++)
        memset(&all->covers[row * across + q.column], (int)ring->tag,
               q.side < across - q.column ? q.side : across - q.column);
}

static bool add_bin(band *b, square q, candidates c, double least)
{
    assert(q.side == 1 && c.rivers + c.shores > 0);
    const uint32_t *listed = b->stack.items + c.first;
    tw_bin bin = {.tile = q.row * tw_tiles_across(b->all->grid.columns) + q.column,
                  .river_count = (uint32_t)c.rivers,
                  .shore_count = (uint32_t)c.shores,
                  .flags = least < TW_SKIRT_TEXELS ? TW_BIN_SURFACE : 0};
    for (size_t i = 0; i < c.rivers; i++)
        if (b->all->rivers[listed[i]].half_true < (float)(TW_MIN_WIDTH_TEXELS / 2))
            bin.flags |= TW_BIN_THIN;
    if (!TW_RESERVE(&b->job, &b->lists, c.rivers + c.shores))
        return false;
    memcpy(b->lists.items + b->lists.count, listed, (c.rivers + c.shores) * sizeof *listed);
    b->lists.count += c.rivers + c.shores;
    return TW_PUSH(&b->job, &b->bins, bin);
}

/* `covered` says that a larger square, with no shore near, has filled in the covers. */
static bool visit(band *b, square q, candidates from, bool covered)
{
    const tw_bins *all = b->all;
    if (q.column >= tw_tiles_across(all->grid.columns) || q.row >= tw_tiles_across(all->grid.rows))
        return true;
    b->stack.count = from.first + from.rivers + from.shores;
    if (!TW_RESERVE(&b->job, &b->stack, from.rivers + from.shores + 1))
        return false;
    const uint32_t *listed = b->stack.items + from.first;
    uint32_t *kept = b->stack.items + b->stack.count;
    double least = INFINITY;
    candidates c = {.first = b->stack.count};
    c.rivers = keep_winners(b, all->rivers, listed, from.rivers, q, kept, &least);
    c.shores =
        keep_winners(b, all->shores, listed + from.rivers, from.shores, q, kept + c.rivers, &least);
    if (!covered && (c.shores == 0 || q.side == 1))
        fill_cover(all, q);
    if (c.rivers + c.shores == 0)
        return true;
    if (q.side == 1)
        return add_bin(b, q, c, least);
    uint32_t half = q.side / 2;
    for (uint32_t k = 0; k < 4; k++)
        if (!visit(b, (square){q.column + (k & 1) * half, q.row + (k >> 1) * half, half}, c,
                   c.shores == 0))
            return false;
    return true;
}

static inline double reach_of(const tw_segment *s, square q)
{
    return half_side_of(q) + TW_CLAMP_TEXELS + widest_half(s) + s->length;
}

/* A cheap first cut: the segments that may come within the clamp of a band of rows. */
static bool list_in_band(band *b, const tw_segment *segments, size_t count, square q,
                         size_t *listed)
{
    size_t before = b->stack.count;
    for (uint32_t i = 0; i < count; i++) {
        const tw_segment *s = &segments[i];
        if (s->kind != TW_LAND && fabs(s->start.y - center_of(q).y) <= reach_of(s, q) &&
            !TW_PUSH(&b->job, &b->stack, i))
            return false;
    }
    *listed = b->stack.count - before;
    return true;
}

/* And the same across the band. */
static size_t list_in_square(band *b, const tw_segment *segments, size_t first, size_t count,
                             square q)
{
    size_t before = b->stack.count;
    assert(b->stack.capacity - before >= count);
    for (size_t i = first; i < first + count; i++) {
        const tw_segment *s = &segments[b->stack.items[i]];
        b->stack.items[b->stack.count] = b->stack.items[i];
        b->stack.count += fabs(s->start.x - center_of(q).x) <= reach_of(s, q);
    }
    return b->stack.count - before;
}

static bool bin_square(band *b, square q, candidates all)
{
    candidates c = {.first = b->stack.count = all.rivers + all.shores};
    if (!TW_RESERVE(&b->job, &b->stack, c.first + 1))
        return false;
    c.rivers = list_in_square(b, b->all->rivers, 0, all.rivers, q);
    c.shores = list_in_square(b, b->all->shores, all.rivers, all.shores, q);
    return visit(b, q, c, false);
}

static void bin_band(band *b, uint32_t row)
{
    const tw_bins *all = b->all;
    square q = {0, row, BAND_TILES};
    candidates c = {0};
    bool ok = list_in_band(b, all->rivers, all->network->points.count, q, &c.rivers) &&
              list_in_band(b, all->shores, all->network->shores.points.count, q, &c.shores) &&
              TW_RESERVE(&b->job, &b->offsets, c.rivers + c.shores);
    for (; ok && q.column < tw_tiles_across(all->grid.columns); q.column += BAND_TILES)
        ok = bin_square(b, q, c);
    tw_release(&b->job, b->stack.items);
    tw_release(&b->job, b->offsets.items);
}

static bool gather(tw_job *job, const band *bands, size_t count, tw_bins *all)
{
    size_t bin_count = 0;
    size_t list_count = 0;
    for (size_t i = 0; i < count; i++) {
        bin_count += bands[i].bins.count;
        list_count += bands[i].lists.count;
    }
    if (list_count > TW_MAX_FILE_BYTES / sizeof(uint32_t))
        return tw_fail(job, TW_ERROR_LIMIT,
                       "the tiles' lists of segments are over the limit of 2 GiB. Raise "
                       "`min_width_m`, or lower `resolution`.");
    if (!TW_RESERVE(job, &all->bins, bin_count) || !TW_RESERVE(job, &all->lists, list_count))
        return false;
    for (const band *b = bands; b < bands + count; b++) {
        for (size_t i = 0; i < b->bins.count; i++)
            all->bins.items[all->bins.count++] = b->bins.items[i];
        for (size_t i = 0; i < b->lists.count; i++)
            all->lists.items[all->lists.count++] = b->lists.items[i];
    }
    return true;
}

static bool find_starts(tw_job *job, tw_bins *all)
{
    all->list_starts = TW_NEW(job, uint32_t, all->bins.count + 1);
    all->surface_starts = TW_NEW(job, uint32_t, all->bins.count + 1);
    if (!all->list_starts || !all->surface_starts)
        return false;
    for (size_t i = 0; i < all->bins.count; i++) {
        const tw_bin *bin = &all->bins.items[i];
        all->list_starts[i + 1] = all->list_starts[i] + bin->river_count + bin->shore_count;
        all->surface_starts[i + 1] = all->surface_starts[i] + !!(bin->flags & TW_BIN_SURFACE);
    }
    return true;
}

bool tw_bins_build(tw_job *job, const tw_network *network, const tw_grid *grid, int threads,
                   tw_bins *bins)
{
    *bins = (tw_bins){
        .grid = *grid, .network = network, .covers = TW_NEW(job, uint8_t, tw_tile_count(grid))};
    uint32_t count = (tw_tiles_across(grid->rows) + BAND_TILES - 1) / BAND_TILES;
    band *bands = TW_NEW(job, band, count);
    if (!bins->covers || !bands || !make_segments(job, bins) ||
        !tw_ring_index_build(job, &network->shores, &bins->shore_index))
        return false;
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (uint32_t i = 0; i < count; i++) {
        bands[i] = (band){.job = tw_job_child(job), .all = bins};
        bin_band(&bands[i], i * BAND_TILES);
    }
    bool ok = gather(job, bands, count, bins);
    for (uint32_t i = 0; i < count; i++)
        ok &= tw_job_end_child(&bands[i].job, job);
    return ok && find_starts(job, bins);
}
