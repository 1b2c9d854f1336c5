/* Asking about a point. */
#include "runtime/area/sample.h"

const char *tw_kind_name(tw_kind kind)
{
    static const char *const names[] = {"land", "river", "lake", "sea", "outside"};
    if (kind == TW_BAD_KIND)
        return "bad size";
    return names[(unsigned)kind < TW_OUTSIDE ? kind : TW_OUTSIDE];
}

const tw_tile_entry *tw_area_tile_at(const tw_area *area, tw_vec metres)
{
    const tw_grid *grid = &area->header.grid;
    tw_vec at = tw_grid_from_metres(grid, metres);
    return tw_tile_of(area, (uint32_t)tw_clamp(at.x, 0, grid->columns - 1),
                      (uint32_t)tw_clamp(at.y, 0, grid->rows - 1));
}

static inline double sample_field(const tw_area *area, const tw_tile_entry *tile, tw_vec at)
{
    uint32_t column = (uint32_t)at.x;
    uint32_t row = (uint32_t)at.y;
    const int16_t *cell = &area->fields[tile->field].steps[tw_cell_index(column, row)];
    return area->step_m * tw_bilinear(cell, cell + TW_FIELD_TILE, at.x - column, at.y - row);
}

/* Sets `tile` unless the point is outside. */
static inline double sample(const tw_area *area, tw_vec metres, const tw_tile_entry **tile)
{
    const tw_grid *grid = &area->header.grid;
    tw_vec at = tw_grid_from_metres(grid, metres);
    if (tw_box_holds(tw_between_texels(grid), at)) {
        *tile = tw_tile_of(area, (uint32_t)at.x, (uint32_t)at.y);
        if (!(*tile)->thin)
            return sample_field(area, *tile, at);
    } else if (tw_box_holds(tw_grid_box(grid), metres)) {
        *tile = tw_area_tile_at(area, metres);
    } else {
        return NAN;
    }
    return tw_area_nearest(area, *tile, metres).bank_m;
}

double tw_bank_at(const tw_area *area, double x_m, double y_m)
{
    const tw_tile_entry *tile;
    return sample(area, (tw_vec){x_m, y_m}, &tile);
}

double tw_bank_distance(const tw_area *area, double x_m, double y_m)
{
    tw_vec at = {x_m, y_m};
    return tw_box_holds(tw_grid_box(&area->header.grid), at)
               ? tw_true_nearest(area, at, INFINITY).bank_m
               : NAN;
}

bool tw_is_water(const tw_area *area, double x_m, double y_m)
{
    return tw_bank_at(area, x_m, y_m) < 0;
}

tw_kind tw_kind_at(const tw_area *area, double x_m, double y_m)
{
    const tw_tile_entry *tile = NULL;
    double bank_m = sample(area, (tw_vec){x_m, y_m}, &tile);
    if (!tile)
        return TW_OUTSIDE;
    if (bank_m >= 0)
        return TW_LAND;
    return tile->water != TW_LAND ? (tw_kind)tile->water
                                  : tw_area_nearest(area, tile, (tw_vec){x_m, y_m}).kind;
}

static void describe_river(const tw_area *area, const tw_nearest *nearest, tw_water *water)
{
    const tw_point *a = nearest->segment;
    double t = nearest->along;
    water->reach = a->reach;
    water->reach_id = area->network.reaches.items[a->reach].id;
    water->width_m = tw_mix(a[0].width_m, a[1].width_m, t);
    water->discharge_m3s = tw_mix(a[0].discharge_m3s, a[1].discharge_m3s, t);
    if (water->kind != TW_RIVER)
        return;
    water->flow_x_mps = tw_mix(a[0].flow_x_mps, a[1].flow_x_mps, t);
    water->flow_y_mps = tw_mix(a[0].flow_y_mps, a[1].flow_y_mps, t);
    water->blend = tw_mix(a[0].blend, a[1].blend, t);
}

tw_kind tw_water_at(const tw_area *area, double x_m, double y_m, tw_water *water)
{
    const tw_tile_entry *tile = NULL;
    tw_water full = {.size = sizeof full, .kind = TW_OUTSIDE, .reach = -1};
    full.bank_m = sample(area, (tw_vec){x_m, y_m}, &tile);
    if (tile) {
        tw_nearest nearest = tw_area_nearest(area, tile, (tw_vec){x_m, y_m});
        bool wet = full.bank_m < 0;
        tw_vec to_bank = wet ? nearest.to_land : tw_sub((tw_vec){0, 0}, nearest.to_land);
        full.kind = wet ? nearest.kind : TW_LAND;
        full.bank_x = to_bank.x;
        full.bank_y = to_bank.y;
        full.blend = full.kind == TW_SEA;
        if (nearest.segment)
            describe_river(area, &nearest, &full);
    }
    return tw_copy_sized(water, &full) ? full.kind : TW_BAD_KIND;
}

tw_kind tw_water_at_lat_lon(const tw_area *area, double lat, double lon, tw_water *water)
{
    tw_vec at;
    tw_area_to_xy(area, lat, lon, &at.x, &at.y);
    return tw_water_at(area, at.x, at.y, water);
}
