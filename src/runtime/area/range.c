/* Bounds on the distance to the bank over a box. They come from the values that answer there, and
 * assume no slope: the distance is steep where a river flares, and steps between a tile that
 * answers from the field and one that answers from the segments. */
#include "runtime/area/sample.h"

static const tw_range NOTHING = {INFINITY, -INFINITY};

static tw_range join(tw_range a, tw_range b)
{
    return (tw_range){tw_min(a.least_m, b.least_m), tw_max(a.most_m, b.most_m)};
}

/* Here and below, a `part` is in texels from its tile's first. */
static int cell_at(double texels)
{
    assert(texels >= 0 && texels <= TW_TILE);
    return texels < TW_TILE ? (int)texels : TW_TILE - 1;
}

/* Of all the texels that the part's cells lie between. */
static tw_range loose_range(const tw_area *area, const int16_t *steps, tw_box part)
{
    int16_t least = INT16_MAX;
    int16_t most = INT16_MIN;
    for (int y = cell_at(part.min.y); y <= cell_at(part.max.y) + 1; y++)
        for (int x = cell_at(part.min.x); x <= cell_at(part.max.x) + 1; x++) {
            int16_t value = steps[y * TW_FIELD_TILE + x];
            least = (int16_t)(value < least ? value : least);
            most = (int16_t)(value > most ? value : most);
        }
    return (tw_range){least * area->step_m, most * area->step_m};
}

/* Over a box within one cell, a bilinear function is at its extremes in the corners. */
static tw_range cell_range(const tw_area *area, const int16_t *cell, tw_box box)
{
    tw_range range = NOTHING;
    for (int k = 0; k < 4; k++) {
        double bank_m =
            area->step_m * tw_bilinear(cell, cell + TW_FIELD_TILE, k & 1 ? box.max.x : box.min.x,
                                       k & 2 ? box.max.y : box.min.y);
        range = join(range, (tw_range){bank_m, bank_m});
    }
    return range;
}

static tw_range tight_range(const tw_area *area, const int16_t *steps, tw_box part)
{
    tw_range range = NOTHING;
    for (int y = cell_at(part.min.y); y <= cell_at(part.max.y); y++)
        for (int x = cell_at(part.min.x); x <= cell_at(part.max.x); x++) {
            tw_box box =
                tw_box_overlap(tw_box_move(part, (tw_vec){-x, -y}), (tw_box){{0, 0}, {1, 1}});
            range = join(range, cell_range(area, &steps[y * TW_FIELD_TILE + x], box));
        }
    return range;
}

static tw_range field_range(const tw_area *area, const tw_tile_entry *tile, tw_box part)
{
    const int16_t *steps = area->fields[tile->field].steps;
    if (tw_box_is_empty(part))
        return NOTHING;
    bool is_small = part.max.x - part.min.x <= 1 && part.max.y - part.min.y <= 1;
    return is_small ? tight_range(area, steps, part) : loose_range(area, steps, part);
}

/* `box` is in grid coordinates. */
static tw_range segment_range(const tw_area *area, const tw_tile_entry *tile, tw_box box)
{
    const tw_grid *grid = &area->header.grid;
    return tw_area_nearest_range(area, tile, tw_grid_to_metres(grid, tw_box_middle(box)),
                                 tw_distance(box.min, box.max) / 2 * grid->texel_m);
}

/* `box` is in grid coordinates, and `inner` is where the field has something to interpolate. */
static tw_range tile_range(const tw_area *area, uint32_t column, uint32_t row, tw_box box,
                           tw_box inner)
{
    const tw_tile_entry *tile = tw_tile_of(area, column, row);
    if (tile->field < TW_FIRST_BIN_TILE) {
        double bank_m = area->fields[tile->field].steps[0] * area->step_m;
        return (tw_range){bank_m, bank_m};
    }
    tw_vec first = {column, row};
    tw_vec from_rim = {column ? first.x : -0.5, row ? first.y : -0.5};
    box = tw_box_overlap(box, (tw_box){from_rim, {first.x + TW_TILE, first.y + TW_TILE}});
    if (tile->thin)
        return segment_range(area, tile, box);
    tw_box part = tw_box_move(tw_box_overlap(box, inner), tw_scale(first, -1));
    tw_range range = field_range(area, tile, part);
    bool has_rim = !tw_box_holds(inner, box.min) || !tw_box_holds(inner, box.max);
    return has_rim ? join(range, segment_range(area, tile, box)) : range;
}

tw_range tw_area_bank_range(const tw_area *area, tw_box metres)
{
    assert(!tw_box_is_empty(metres));
    const tw_grid *grid = &area->header.grid;
    tw_box box = {tw_grid_from_metres(grid, (tw_vec){metres.min.x, metres.max.y}),
                  tw_grid_from_metres(grid, (tw_vec){metres.max.x, metres.min.y})};
    tw_box inner = tw_between_texels(grid);
    tw_vec first = tw_box_nearest(inner, box.min);
    tw_vec last = tw_box_nearest(inner, box.max);
    tw_range range = NOTHING;
    for (uint32_t row = (uint32_t)first.y / TW_TILE * TW_TILE; row <= last.y; row += TW_TILE)
        for (uint32_t column = (uint32_t)first.x / TW_TILE * TW_TILE; column <= last.x;
             column += TW_TILE)
            range = join(range, tile_range(area, column, row, box, inner));
    return range;
}
