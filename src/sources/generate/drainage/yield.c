/* Making a level's ground yield to the rivers and lakes that it inherited. A valley is moved, not
 * redrawn: the ground round a line shifts by what it missed the bed by there. */
#include "sources/generate/drainage/drainage.h"

/* In cells: how far that shift reaches, and how near a node must be to lie on the river. */
static const double SHIFT_CELLS = 2.2, ON_RIVER_CELLS = 0.62;

/* A wide river's level floor gives way to its valley's sides by this many of its half widths. */
static const double FLOOR_REACH = 2.5;

typedef struct {
    float weight, shift_m, sway;
    float nearest_m, bed_m; /* of the river that it lies on, or whose floor it lies nearest */
    float flatness;
} pull;

typedef struct {
    tw_vec from;
    double beds_m[2], misses_m[2];
    double floor_m;
    uint32_t ends[2];
    double joins_m[2];
} edge;

static edge edge_from(const tw_level *level, const tw_river_point *from)
{
    const tw_river_point *to = &level->rivers.items[from->next];
    const tw_pool *lakes = level->lakes.items;
    edge e = {from->at, .floor_m = tw_floor_m(from),
              .ends = {(uint32_t)(from - level->rivers.items), from->next}};
    e.beds_m[1] = to->lake == TW_NONE ? to->bed_m : lakes[to->lake].highest_m;
    e.beds_m[0] =
        tw_max(from->lake == TW_NONE ? from->bed_m : lakes[from->lake].level_m, e.beds_m[1]);
    e.joins_m[0] = from->lake == TW_NONE ? from->bed_m : lakes[from->lake].highest_m;
    e.joins_m[1] = e.beds_m[1];
    e.misses_m[0] = e.beds_m[0] - tw_hex_sample(&level->hex, level->heights, e.from);
    e.misses_m[1] = e.beds_m[1] - tw_hex_sample(&level->hex, level->heights, to->at);
    return e;
}

static void pull_node(const tw_level *level, const edge *e, uint32_t node, double t,
                      double distance_m, pull *p)
{
    double spacing_m = level->hex.spacing_m;
    double sway = tw_smoothstep(SHIFT_CELLS * spacing_m, 0, distance_m);
    double weight = sway / (distance_m * distance_m / (spacing_m * spacing_m) + 0.05);
    p->weight += (float)weight;
    p->shift_m += (float)(weight * tw_mix(e->misses_m[0], e->misses_m[1], t));
    p->sway = fmaxf(p->sway, (float)sway);
    bool is_on = distance_m < tw_max(ON_RIVER_CELLS * spacing_m, e->floor_m);
    float flatness = is_on ? 1
                     : e->floor_m > 0
                         ? (float)tw_smoothstep(FLOOR_REACH * e->floor_m, e->floor_m, distance_m)
                         : 0;
    if (flatness > p->flatness || (flatness == 1 && distance_m < p->nearest_m)) {
        p->flatness = flatness;
        p->nearest_m = (float)distance_m;
        /* A stream that finds this node joins the nearer end, and must come down to it. */
        int end = t >= 0.5;
        p->bed_m = (float)tw_max(tw_mix(e->beds_m[0], e->beds_m[1], t),
                                 is_on ? e->joins_m[end] : e->beds_m[1]);
        level->outlets[node] = is_on ? e->ends[end] : TW_NONE;
    }
}

/* Only on the rows of the band. */
static void pull_along(const tw_level *level, const tw_river_point *from, tw_hex_block band,
                       pull *pulls)
{
    const tw_hex *hex = &level->hex;
    tw_vec span = tw_sub(level->rivers.items[from->next].at, from->at);
    double reach_m = tw_max(SHIFT_CELLS * hex->spacing_m, FLOOR_REACH * tw_floor_m(from));
    tw_box box = tw_box_add((tw_box){from->at, from->at}, tw_add(from->at, span));
    tw_hex_block b = tw_hex_block_of(hex, tw_box_grow(box, reach_m));
    if (b.end_row <= band.row || b.row >= band.end_row)
        return;
    edge e = edge_from(level, from);
    tw_vec per_m = tw_scale(span, 1 / (tw_dot(span, span) + 1e-9));
    for (uint32_t row = b.row > band.row ? b.row : band.row; row < b.end_row && row < band.end_row;
         row++) {
        for (uint32_t column = b.column, node = row * hex->columns + column; column < b.end_column;
             column++, node++) {
            tw_vec offset = tw_sub(tw_hex_place_at(hex, column, row), e.from);
            double t = tw_clamp(tw_dot(offset, per_m), 0, 1);
            offset = tw_sub(offset, tw_scale(span, t));
            if (tw_dot(offset, offset) < reach_m * reach_m)
                pull_node(level, &e, node, t, tw_length(offset), &pulls[node]);
        }
    }
}

/* Each thread has a band of rows, so every node still meets the rivers in their order. */
static void pull_all(const tw_level *level, pull *pulls)
{
    const tw_river_points *rivers = &level->rivers;
    uint32_t bands = (uint32_t)level->threads;
#pragma omp parallel for num_threads(level->threads)
    for (uint32_t i = 0; i < bands; i++) {
        tw_hex_block band = {.row = level->hex.rows * i / bands,
                             .end_row = level->hex.rows * (i + 1) / bands};
        for (const tw_river_point *from = rivers->items; from < rivers->items + rivers->count;
             from++)
            if (from->next != TW_NONE)
                pull_along(level, from, band, pulls);
    }
}

static void yield_to_lake(const tw_level *level, uint32_t index)
{
    const tw_hex *hex = &level->hex;
    const tw_pool *lake = &level->lakes.items[index];
    double reach_m = 1.6 * tw_pool_reach_m(lake) + 4 * TW_USUAL_TILE_M + hex->spacing_m;
    tw_hex_block b = tw_hex_block_of(hex, tw_box_grow((tw_box){lake->at, lake->at}, reach_m));
    for (uint32_t row = b.row; row < b.end_row; row++) {
        for (uint32_t node = row * hex->columns + b.column;
             node < row * hex->columns + b.end_column; node++) {
            tw_vec at = tw_hex_place(hex, node);
            double distance_m = tw_distance(at, lake->at);
            level->near_lake[node] |= distance_m < reach_m;
            if (distance_m < tw_pool_reach_m(lake) &&
                tw_pool_beyond_m(lake, level->index, at) < 0) {
                level->outlets[node] = TW_IN_LAKE | index;
                level->heights[node] = lake->highest_m;
            } else if (level->outlets[node] == TW_NONE) {
                level->heights[node] =
                    (float)tw_pool_height_m(lake, level->index, at, level->heights[node]);
            }
        }
    }
}

bool tw_level_yield(tw_level *level)
{
    uint32_t count = tw_hex_count(&level->hex);
    pull *pulls = TW_NEW(level->job, pull, count);
    if (!pulls)
        return false;
    pull_all(level, pulls);
    for (uint32_t node = 0; node < count; node++) {
        const pull *p = &pulls[node];
        float shifted_m =
            level->heights[node] + (p->weight > 0 ? p->sway * p->shift_m / p->weight : 0);
        level->heights[node] =
            p->flatness == 1 ? p->bed_m : (float)tw_mix(shifted_m, p->bed_m, p->flatness);
    }
    tw_release(level->job, pulls);
    for (uint32_t i = 0; i < level->lakes.count; i++)
        yield_to_lake(level, i);
    return true;
}
