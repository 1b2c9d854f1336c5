/* Asking about many points at once. They go a block at a time through short loops with no branch
 * that depends on the water, so that the processor fetches for many points at once. */
#include "area/sample.h"

#include <string.h>

enum {
    BLOCK = 256 /* its working arrays stay in the first cache */
};

typedef struct {
    size_t first, count; /* in the batch */
    const double *x_m, *y_m;
    tw_vec at[BLOCK];       /* in grid coordinates */
    uint8_t kinds[BLOCK];   /* tw_kinds; TW_MIXED until the point is sampled */
    uint16_t doubts[BLOCK]; /* the points that must be sampled */
    size_t doubt_count;
    double banks_m[BLOCK]; /* by doubt */
} block;

/* Answers for the points that are in tiles of one kind, and lists the others. */
static void sift(const tw_area *area, bool doubt_all, block *b)
{
    const tw_grid grid = area->header.grid;
    const uint8_t *tile_kinds = area->tile_kinds;
    uint32_t across = area->tiles_across;
    size_t doubt_count = 0;
    for (size_t i = 0, count = b->count; i < count; i++)
        b->at[i] = tw_grid_from_metres(&grid, (tw_vec){b->x_m[i], b->y_m[i]});
    for (size_t i = 0, count = b->count; i < count; i++) {
        tw_vec at = b->at[i];
        uint8_t kind = TW_MIXED;
        if (tw_is_between_texels(&grid, at))
            kind = tile_kinds[(uint32_t)at.y / TW_TILE * across + (uint32_t)at.x / TW_TILE];
        b->kinds[i] = kind;
        b->doubts[doubt_count] = (uint16_t)i;
        doubt_count += doubt_all | (kind == TW_MIXED);
    }
    b->doubt_count = doubt_count;
}

/* NULL where the field doesn't answer. */
static inline const int16_t *fetch_cell(const tw_area *area, tw_vec at)
{
    if (!tw_is_between_texels(&area->header.grid, at))
        return NULL;
    const tw_tile *tile = tw_tile_of(area, (uint32_t)at.x, (uint32_t)at.y);
    const int16_t *cell = tw_cell_of(area, tile, (uint32_t)at.x, (uint32_t)at.y);
    __builtin_prefetch(cell);
    __builtin_prefetch(cell + TW_PATCH + 1);
    return tile->thin ? NULL : cell;
}

static void sample_doubts(const tw_area *area, block *b)
{
    const int16_t *cells[BLOCK];
    size_t count = b->doubt_count;
    for (size_t k = 0; k < count; k++)
        cells[k] = fetch_cell(area, b->at[b->doubts[k]]);
    for (size_t k = 0; k < count; k++) {
        size_t i = b->doubts[k];
        b->banks_m[k] = cells[k] ? tw_cell_bank_m(area, cells[k], b->at[i])
                                 : tw_bank_at(area, b->x_m[i], b->y_m[i]);
    }
}

static void put_is_water(const block *b, bool *restrict is_water)
{
    for (size_t i = 0; i < b->count; i++)
        is_water[i] = b->kinds[i] != TW_LAND;
    for (size_t k = 0; k < b->doubt_count; k++)
        is_water[b->doubts[k]] = b->banks_m[k] < 0;
}

static void put_kinds(const tw_area *area, const block *b, uint8_t *restrict kinds)
{
    memcpy(kinds, b->kinds, b->count);
    for (size_t k = 0; k < b->doubt_count; k++) {
        size_t i = b->doubts[k];
        if (kinds[i] == TW_MIXED)
            kinds[i] =
                b->banks_m[k] >= 0 ? TW_LAND : (uint8_t)tw_kind_at(area, b->x_m[i], b->y_m[i]);
    }
}

static void put_number(double *numbers, size_t i, double value)
{
    if (numbers)
        numbers[i] = value;
}

static void put_details(const tw_batch *batch, size_t i, const tw_water *water)
{
    put_number(batch->bank_x, i, water->bank_x);
    put_number(batch->bank_y, i, water->bank_y);
    put_number(batch->flow_x_mps, i, water->flow_x_mps);
    put_number(batch->flow_y_mps, i, water->flow_y_mps);
    put_number(batch->blend, i, water->blend);
    put_number(batch->width_m, i, water->width_m);
    put_number(batch->discharge_m3s, i, water->discharge_m3s);
    if (batch->reach)
        batch->reach[i] = water->reach;
    if (batch->reach_id)
        batch->reach_id[i] = water->reach_id;
}

static bool wants_details(const tw_batch *batch)
{
    return batch->bank_x || batch->bank_y || batch->flow_x_mps || batch->flow_y_mps ||
           batch->blend || batch->width_m || batch->discharge_m3s || batch->reach ||
           batch->reach_id;
}

static void answer(const tw_area *area, const tw_batch *batch, block *b)
{
    sift(area, batch->bank_m != NULL, b);
    sample_doubts(area, b);
    if (batch->is_water)
        put_is_water(b, batch->is_water + b->first);
    if (batch->kind)
        put_kinds(area, b, batch->kind + b->first);
    if (batch->bank_m)
        memcpy(batch->bank_m + b->first, b->banks_m, b->count * sizeof *b->banks_m);
    for (size_t i = 0; wants_details(batch) && i < b->count; i++) {
        tw_water water = {.size = sizeof water};
        tw_water_at(area, b->x_m[i], b->y_m[i], &water);
        put_details(batch, b->first + i, &water);
    }
}

static void answer_from(const tw_area *area, const tw_batch *batch, size_t first)
{
    double x_m[BLOCK];
    double y_m[BLOCK];
    block b;
    b.first = first;
    b.count = batch->count - first < BLOCK ? batch->count - first : BLOCK;
    b.x_m = batch->lat ? x_m : batch->x_m + first;
    b.y_m = batch->lat ? y_m : batch->y_m + first;
    for (size_t i = 0; batch->lat && i < b.count; i++)
        tw_area_to_xy(area, batch->lat[first + i], batch->lon[first + i], &x_m[i], &y_m[i]);
    answer(area, batch, &b);
}

bool tw_water_batch(const tw_area *area, const tw_batch *batch)
{
    tw_batch b = {.size = sizeof b};
    tw_copy_sized(&b, batch);
    if (!(b.x_m && b.y_m && !b.lat && !b.lon) && !(b.lat && b.lon && !b.x_m && !b.y_m))
        return b.count == 0 && batch->size > 0; /* an empty vector's data may be NULL */
    for (size_t first = 0; first < b.count; first += BLOCK)
        answer_from(area, &b, first);
    return true;
}
