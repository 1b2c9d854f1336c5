/* A tile's water. Broad water is drawn from the distance to its bank, which gives a sharp edge at
 * any size and angle. What is too fine for those samples, such as a creek, a far canal or a pier,
 * is drawn from a picture of how much of each pixel the vectors cover. */
#include "render/tiles/tile.h"
#include "runtime/area/sample.h"
#include "runtime/area/water_near.h"

enum {
    SIDE = TW_WATER_CELLS + 1
};

/* On flat land a bank has mud and reeds, or at a cheap quality silt. On hills it is only wet. */
static const double REEDS_M = 12, SILT_M = 5, WET_M = 1.5;

/* Past the area's edge, rivers and lakes narrow by this much for each metre, and so end. */
static const double TAPER = 0.03;

/* A great river is a landmark, so from afar it stays this many pixels wide, or at most that many
 * times its width. A canal has its true width, or a city's would merge into a smear. */
static const double LANDMARK_PIXELS = 1.15, MOST_WIDENING = 8;
static const double CANAL_M = 25, GREAT_RIVER_M = 60;

/* The distances are too coarse where they miss a pixel's cover by this much. */
static const double MISFIT = 0.15;

static double spacing_of(const tw_tile_content *tile)
{
    return (tile->box.max.x - tile->box.min.x) / TW_WATER_CELLS;
}

static tw_vec place_of(const tw_tile_content *tile, int x, int y)
{
    return tw_add(tile->box.min, tw_scale((tw_vec){x, y}, spacing_of(tile)));
}

/* ---- Samples -------------------------------------------------------------------------------- */

/* The field alone: tw_bank_at would measure to the vectors wherever a river is thin. */
static double field_at(const tw_area *area, tw_vec metres)
{
    const tw_grid *grid = &area->header.grid;
    tw_vec at = tw_box_nearest(tw_between_texels(grid), tw_grid_from_metres(grid, metres));
    uint32_t column = (uint32_t)at.x;
    uint32_t row = (uint32_t)at.y;
    const int16_t *cell =
        &area->fields[tw_tile_of(area, column, row)->field].steps[tw_cell_index(column, row)];
    return area->step_m * tw_bilinear(cell, cell + TW_FIELD_TILE, at.x - column, at.y - row);
}

static tw_water_look look_of(const tw_water *water)
{
    return (tw_water_look){tw_to_byte(128 + 32 * water->flow_x_mps),
                           tw_to_byte(128 + 32 * water->flow_y_mps), tw_share_to_byte(water->blend),
                           0};
}

static void sample(tw_tile_content *tile, int x, int y)
{
    const tw_area_view *view = tile->view;
    double texel_m = view->info.texel_m;
    tw_vec place = place_of(tile, x, y);
    tw_vec at = tw_stand_in(view, place);
    double bank_m = field_at(view->area, at);
    if (spacing_of(tile) < texel_m && fabs(bank_m) < 2.5 * texel_m)
        bank_m = tw_true_nearest(view->area, at, 4 * texel_m).bank_m;
    tw_water water = {0};
    if (bank_m < tw_min(spacing_of(tile), view->info.clamp_m - view->info.step_m))
        water = tw_water_near(view->area, at, texel_m);
    double out_m = view->in_world ? 0 : tw_distance(place, tw_held_inside(&view->info, place));
    if (water.kind != TW_SEA)
        bank_m += TAPER * out_m;
    double inland_m = view->has_capes && out_m > 0 ? tw_land_reach_m(view, at) - out_m : INFINITY;
    if (inland_m < bank_m) {
        bank_m = tw_max(inland_m, -view->info.clamp_m);
        water = (tw_water){.blend = 1};
    }
    tile->banks[y][x] = (float)bank_m;
    tile->looks[y][x] = look_of(&water);
}

/* The shader blends the looks on both sides of a bank, so the dry side must have one too. */
static void spread_look(tw_tile_content *tile, int x, int y)
{
    float least_m = tile->banks[y][x] > 0 ? 0 : -INFINITY;
    for (int row = y - (y > 0); row <= y + (y + 1 < SIDE); row++)
        for (int column = x - (x > 0); column <= x + (x + 1 < SIDE); column++)
            if (tile->banks[row][column] < least_m) {
                least_m = tile->banks[row][column];
                tile->looks[y][x] = tile->looks[row][column];
            }
}

/* ---- Threads -------------------------------------------------------------------------------- */

/* Rings never cross and have the water on their left, so the edges west of a pixel count to its
 * cover. */
static void draw_shores(const tw_area *area, tw_box box, tw_canvas *canvas)
{
    static const tw_paint WATER = {{1}, {1}, 0};
    const tw_vec *points = area->network.shores.points.items;
    box.min.x = -INFINITY;
    tw_box_search search;
    tw_box_search_begin(&search, &area->shore_tree, box, 0);
    for (uint32_t i; tw_box_search_next(&search, &i);)
        tw_canvas_edge(canvas, points[i], points[i + 1]);
    tw_canvas_fill(canvas, &WATER);
}

static double drawn_half_width(double width_m, double pixel_m)
{
    double widened_m = tw_clamp(LANDMARK_PIXELS * pixel_m, width_m, MOST_WIDENING * width_m);
    return tw_mix(width_m, widened_m, tw_smoothstep(CANAL_M, GREAT_RIVER_M, width_m)) / 2 / pixel_m;
}

/* In pixels. Segments overlap where they meet, so each pixel keeps the most that any covers. */
static void draw_segment(const tw_canvas *canvas, const tw_point *a, uint8_t *threads)
{
    tw_vec ends[2];
    double halves[2];
    for (int k = 0; k < 2; k++) {
        ends[k] = tw_scale(tw_sub(a[k].at, canvas->origin), 1 / canvas->pixel_m);
        halves[k] = drawn_half_width(a[k].width_m, canvas->pixel_m);
    }
    double reach = tw_max(halves[0], halves[1]) + 0.5;
    tw_box box = tw_box_overlap(tw_box_grow(tw_box_of(ends, 2), reach),
                                (tw_box){{0, 0}, {canvas->side - 1, canvas->side - 1}});
    for (int y = (int)tw_min(ceil(box.min.y), canvas->side); y <= box.max.y; y++)
        for (int x = (int)tw_min(ceil(box.min.x), canvas->side); x <= box.max.x; x++) {
            uint8_t *pixel = &threads[y * canvas->side + x];
            if (*pixel == UINT8_MAX)
                continue;
            double t = tw_nearest_along(ends[0], ends[1], (tw_vec){x, y});
            double out = tw_distance((tw_vec){x, y}, tw_lerp(ends[0], ends[1], t));
            double half = tw_mix(halves[0], halves[1], t);
            uint8_t cover = tw_share_to_byte(tw_min(out + 0.5, half) - tw_max(out - 0.5, -half));
            *pixel = cover > *pixel ? cover : *pixel;
            x += (int)tw_clamp(out - reach - 1, 0, canvas->side); /* none nearer can be wet */
        }
}

/* It borrows the picture, which is yet to be painted. */
static void draw_threads(tw_tile_content *tile)
{
    const tw_area *area = tile->view->area;
    tw_canvas *canvas = &tile->picture;
    draw_shores(area, tw_box_grow(tile->box, canvas->pixel_m), canvas);
    for (int i = 0; i < canvas->side * canvas->side; i++)
        tile->threads[i] = canvas->pixels[i][0];
    tw_box_search search;
    tw_box_search_begin(&search, &area->river_tree, tile->box, 2 * canvas->pixel_m);
    for (uint32_t i; tw_box_search_next(&search, &i);)
        draw_segment(canvas, &area->network.points.items[i], tile->threads);
}

/* True if the distances don't give what the vectors do, at some pixel of a cell. */
static bool is_misfit(const tw_tile_content *tile, int column, int row)
{
    enum {
        PIXELS = TW_PICTURE_SIDE / TW_WATER_CELLS
    };
    const tw_canvas *canvas = &tile->picture;
    for (int y = row * PIXELS; y < (row + 1) * PIXELS; y++)
        for (int x = column * PIXELS; x < (column + 1) * PIXELS; x++) {
            double out = tw_tile_bank_m(tile, tw_canvas_place(canvas, x, y)) / canvas->pixel_m;
            double cover = tile->threads[y * canvas->side + x] / 255.0;
            if (fabs(cover - tw_clamp(0.5 - out, 0, 1)) > (fabs(out) > 1 ? 0.02 : MISFIT))
                return true;
        }
    return false;
}

/* ---- Putting them together ------------------------------------------------------------------ */

static tw_range banks_round(const tw_tile_content *tile, int x, int y)
{
    tw_range range = {INFINITY, -INFINITY};
    for (int k = 0; k < 4; k++) {
        double bank_m = tile->banks[y + (k >> 1)][x + (k & 1)];
        range = (tw_range){tw_min(range.least_m, bank_m), tw_max(range.most_m, bank_m)};
    }
    return range;
}

/* The field's distances stop at its clamp, so a larger cell may hide a bank anywhere. */
static bool may_hold_bank(const tw_tile_content *tile, tw_range banks)
{
    double reach_m = tw_min(spacing_of(tile), 1.001 * tile->view->info.clamp_m);
    return banks.least_m < reach_m && banks.most_m > -reach_m;
}

static bool mark_fine_water(tw_job *job, tw_tile_content *tile)
{
    tw_box known = tw_grid_box(&tile->view->area->header.grid);
    /* Open sea has no shores to draw, and needs none. */
    bool has_banks = tile->view->area->shore_tree.count + tile->view->area->river_tree.count > 0;
    for (int i = 0; i < TW_WATER_CELLS * TW_WATER_CELLS && has_banks; i++) {
        int x = i % TW_WATER_CELLS;
        int y = i / TW_WATER_CELLS;
        if (!may_hold_bank(tile, banks_round(tile, x, y)) ||
            !tw_box_holds_box(known,
                              (tw_box){place_of(tile, x - 1, y - 1), place_of(tile, x + 2, y + 2)}))
            continue;
        if (!tile->threads) {
            tile->threads = tw_alloc(job, TW_PICTURE_SIDE, TW_PICTURE_SIDE);
            if (!tile->threads)
                return false;
            draw_threads(tile);
        }
        if (is_misfit(tile, x, y))
            for (int k = 0; k < 4; k++)
                tile->looks[y + (k >> 1)][x + (k & 1)].is_fine = UINT8_MAX;
    }
    return true;
}

static tw_wetness wetness_of(const tw_tile_content *tile, int x, int y)
{
    tw_range banks = banks_round(tile, x, y);
    bool is_fine = false;
    for (int k = 0; k < 4; k++)
        is_fine |= tile->looks[y + (k >> 1)][x + (k & 1)].is_fine != 0;
    double painted_m = tile->view->ground ? WET_M : tile->quality->is_cheap ? SILT_M : REEDS_M;
    /* Seen aslant, the soft edge of a bank reaches over many of the tile's pixels. */
    if (!is_fine &&
        banks.least_m > tw_min(painted_m + spacing_of(tile) / 2, 0.9 * tile->view->info.clamp_m))
        return TW_ALL_LAND;
    return !is_fine && banks.most_m < -tw_min(spacing_of(tile), 0.9 * tile->view->info.clamp_m)
               ? TW_ALL_WATER
               : TW_LAND_AND_WATER;
}

bool tw_tile_sample_water(tw_job *job, tw_tile_content *tile)
{
    for (int i = 0; i < SIDE * SIDE; i++)
        sample(tile, i % SIDE, i / SIDE);
    for (int i = 0; i < SIDE * SIDE; i++)
        spread_look(tile, i % SIDE, i / SIDE);
    if (!mark_fine_water(job, tile))
        return false;
    tile->is_drowned = true;
    for (int y = 0; y < TW_WATER_CELLS; y++)
        for (int x = 0; x < TW_WATER_CELLS; x++) {
            tile->wetness[y][x] = (uint8_t)wetness_of(tile, x, y);
            tile->is_drowned &= tile->wetness[y][x] == TW_ALL_WATER;
        }
    return true;
}
