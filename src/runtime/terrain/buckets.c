/* Finding, for any point, the water that can shape it. */
#include "runtime/terrain/ground.h"

/* Small buckets make a point quick, but a large map can't afford them. */
static const double LEAST_SIDE_M = 16, MOST_ACROSS = 1024;

static uint32_t column_at(const tw_buckets *b, double x)
{
    return (uint32_t)tw_clamp((x - b->box.min.x) / b->side_m, 0, b->columns - 1);
}

static uint32_t row_at(const tw_buckets *b, double y)
{
    return (uint32_t)tw_clamp((y - b->box.min.y) / b->side_m, 0, b->rows - 1);
}

size_t tw_bucket_at(const tw_buckets *buckets, tw_vec at)
{
    return (size_t)row_at(buckets, at.y) * buckets->columns + column_at(buckets, at.x);
}

static tw_vec middle_of(const tw_buckets *b, uint32_t column, uint32_t row)
{
    return tw_add(b->box.min, (tw_vec){(column + 0.5) * b->side_m, (row + 0.5) * b->side_m});
}

/* A counting sort: with no `members` yet it counts, and then it fills each bucket from its end. */
static void file_member(const tw_buckets *b, uint32_t member, tw_vec from, tw_vec to,
                        double reach_m)
{
    tw_box box = tw_box_grow(tw_box_add((tw_box){from, from}, to), reach_m);
    double near_m = reach_m + b->side_m * M_SQRT1_2;
    for (uint32_t row = row_at(b, box.min.y); row <= row_at(b, box.max.y); row++) {
        for (uint32_t column = column_at(b, box.min.x); column <= column_at(b, box.max.x);
             column++) {
            tw_vec middle = middle_of(b, column, row);
            tw_vec away = tw_sub(middle, tw_lerp(from, to, tw_nearest_along(from, to, middle)));
            uint32_t *start = &b->starts[(size_t)row * b->columns + column];
            if (tw_dot(away, away) > near_m * near_m)
                continue;
            if (b->members)
                b->members[--*start] = member;
            else
                ++*start;
        }
    }
}

static void file_all(const tw_ground *ground)
{
    const tw_buckets *b = &ground->buckets;
    const tw_rings *shores = &ground->area->network.shores;
    for (size_t r = 0; r < shores->rings.count; r++) {
        tw_ring ring = shores->rings.items[r];
        for (uint32_t i = ring.first; i + 1 < ring.first + ring.count; i++)
            file_member(b, TW_SHORE_MEMBER | i, shores->points.items[i],
                        shores->points.items[i + 1], b->shore_reach_m);
    }
    for (uint32_t i = 0; i < ground->nodes.count; i++) {
        const tw_node *a = &ground->nodes.items[i];
        if (a->role != TW_NOTHING)
            file_member(b, i, a[0].at, a[1].at, tw_segment_reach_m(&ground->rules, a));
    }
}

static bool has_shore(const tw_buckets *b, size_t bucket)
{
    return b->starts[bucket] < b->starts[bucket + 1] &&
           (b->members[b->starts[bucket + 1] - 1] & TW_SHORE_MEMBER);
}

/* Along a row, the water can change only where there is a shore. */
static void find_still_levels(const tw_ground *ground)
{
    const tw_buckets *b = &ground->buckets;
    const tw_ring *ring = NULL;
    size_t bucket = 0;
    for (uint32_t row = 0; row < b->rows; row++) {
        for (uint32_t column = 0; column < b->columns; column++, bucket++) {
            if (column == 0 || has_shore(b, bucket))
                ring = tw_ring_index_find(&ground->shores, middle_of(b, column, row));
            b->still_levels[bucket] =
                ring ? ground->shore_levels[ring - ground->shores.rings->rings.items] : NAN;
        }
    }
}

bool tw_ground_fill_buckets(tw_ground *ground)
{
    tw_buckets *b = &ground->buckets;
    b->box = tw_grid_box(&ground->area->header.grid);
    b->side_m = tw_max(LEAST_SIDE_M, 2 * tw_max(b->box.max.x, b->box.max.y) / MOST_ACROSS);
    b->shore_reach_m = tw_max(tw_shore_reach_m(ground), b->side_m * M_SQRT1_2);
    b->columns = (uint32_t)ceil(2 * b->box.max.x / b->side_m);
    b->rows = (uint32_t)ceil(2 * b->box.max.y / b->side_m);
    size_t count = (size_t)b->columns * b->rows;
    b->starts = TW_NEW(&ground->job, uint32_t, count + 1);
    b->still_levels = TW_NEW(&ground->job, float, count);
    if (!b->starts || !b->still_levels)
        return false;
    file_all(ground);
    uint64_t total = 0;
    for (size_t i = 0; i <= count; i++)
        b->starts[i] = (uint32_t)(total += b->starts[i]);
    if (total > TW_MAX_FILE_BYTES / sizeof(uint32_t))
        return tw_fail(&ground->job, TW_ERROR_LIMIT,
                       "%s: its rivers are too wide and too many to carve. Raise `step_m`.",
                       ground->area->file.name);
    b->members = TW_NEW(&ground->job, uint32_t, total);
    if (!b->members)
        return false;
    file_all(ground);
    find_still_levels(ground);
    return true;
}
