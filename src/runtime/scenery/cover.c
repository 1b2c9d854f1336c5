/* The land from far above: its colour, and how much of it is forest or town. */
#include "runtime/area/sample.h"
#include "runtime/scenery/scenery.h"

enum {
#ifdef TW_FUZZING /* where the usual size would take nearly all of each run */
    LEAST_SIDE = 4
#else
    LEAST_SIDE = 448
#endif
};

/* Sets a town's radius from its population. It is about that of inner Bangkok. */
static const double PEOPLE_PER_KM2 = 15000;

/* How built up a town is that is given as a polygon. */
static const double OUTLINED_TOWN = 0.7;

/* Just short of where the default field is clamped. */
static const double BY_WATER_M = 1900;

static const tw_color LUSH = TW_RGB(0x607542), OLIVE = TW_RGB(0x7F824D), PARCHED = TW_RGB(0xA49863);
static const tw_color WOOD = TW_RGB(0x33502C), TOWN = TW_RGB(0x938F83);

/* Land with heights is all thin streams, where tw_bank_at is slow. The nearest texel will do. */
static double rough_bank_m(const tw_scenery *scenery, tw_vec at)
{
    const tw_area *area = scenery->area;
    if (!scenery->ground)
        return tw_bank_at(area, at.x, at.y);
    const tw_grid *grid = &area->header.grid;
    tw_vec texel = tw_box_nearest(tw_between_texels(grid), tw_grid_from_metres(grid, at));
    uint32_t column = (uint32_t)(texel.x + 0.5);
    uint32_t row = (uint32_t)(texel.y + 0.5);
    return area->step_m *
           area->fields[tw_tile_of(area, column, row)->field].steps[tw_cell_index(column, row)];
}

/* A farmed lowland, greener and more wooded by the water. */
static tw_land_cover invent_land(const tw_scenery *scenery, tw_vec at)
{
    double bank_m = rough_bank_m(scenery, at);
    /* Much of a world is sea, whose bed is never seen. */
    if (scenery->shared && bank_m < -BY_WATER_M)
        return (tw_land_cover){.open_color = OLIVE};
    double by_water = tw_smoothstep(BY_WATER_M, 0, bank_m);
    tw_noise_point spot = tw_noise_point_at(scenery, at);
    double dryness =
        0.9 * tw_noise_point_fractal(&spot, scenery->seed + 1, 21e3, 4) - 0.5 * by_water + 0.12;
    double wildness = tw_noise_point_fractal(&spot, scenery->seed + 2, 30e3, 6) + 0.22 * by_water;
    return (tw_land_cover){
        .open_color = tw_color_mix(OLIVE, dryness > 0 ? PARCHED : LUSH, tw_min(fabs(dryness), 1)),
        .forest = 0.008 + 0.1 * by_water + 0.88 * tw_smoothstep(0.42, 0.85, wildness)};
}

typedef struct {
    size_t first, east, north; /* the first cell, and the steps to its neighbours */
    tw_vec share;
} stencil;

/* `at` is in cells, from the middle of the first. */
static stencil stencil_at(tw_vec at, uint32_t columns, uint32_t rows)
{
    assert(columns > 0 && rows > 0);
    at = (tw_vec){tw_clamp(at.x, 0, columns - 1), tw_clamp(at.y, 0, rows - 1)};
    uint32_t column = (uint32_t)at.x;
    uint32_t row = (uint32_t)at.y;
    return (stencil){(size_t)row * columns + column,
                     column + 1 < columns,
                     row + 1 < rows ? columns : 0,
                     {at.x - column, at.y - row}};
}

/* Interpolates one byte of records that are `size` bytes long. */
static inline double interpolate(const uint8_t *first, size_t size, const stencil *s)
{
    const uint8_t *a = first + s->first * size;
    const uint8_t *b = a + s->north * size;
    return tw_mix(tw_mix(a[0], a[s->east * size], s->share.x),
                  tw_mix(b[0], b[s->east * size], s->share.x), s->share.y) *
           (1.0 / UINT8_MAX);
}

static tw_vec share_of_box(tw_box box, tw_vec at)
{
    return tw_div(tw_sub(at, box.min), tw_sub(box.max, box.min));
}

/* Satellite mosaics are made dark, to leave room for ice and cloud. */
static float brighten(double channel)
{
    return (float)(1.18 * pow(channel, 0.84));
}

static tw_land_cover pictured_land(const tw_scenery *scenery, tw_vec at)
{
    const tw_map_features *map_features = &scenery->map_features;
    if (map_features->pixels.count == 0)
        return (tw_land_cover){0};
    tw_vec share = share_of_box(scenery->box, at);
    uint32_t columns = map_features->imagery.columns;
    uint32_t rows = map_features->imagery.rows;
    stencil s =
        stencil_at((tw_vec){share.x * columns - 0.5, (1 - share.y) * rows - 0.5}, columns, rows);
    const tw_imagery_pixel *p = map_features->pixels.items;
    tw_color color = {brighten(interpolate(&p->red, sizeof *p, &s)),
                      brighten(interpolate(&p->green, sizeof *p, &s)),
                      brighten(interpolate(&p->blue, sizeof *p, &s))};
    /* Forest is what is both dark and green. */
    double forest =
        tw_smoothstep(0.41, 0.25, color.g) * tw_smoothstep(-0.03, 0.05, color.g - color.r);
    return (tw_land_cover){color, 0.03 + 0.97 * forest, 0, interpolate(&p->known, sizeof *p, &s)};
}

static tw_vec cell_position(const tw_scenery *scenery, size_t column, size_t row)
{
    double last = scenery->cover_side - 1;
    return (tw_vec){tw_mix(scenery->box.min.x, scenery->box.max.x, (double)column / last),
                    tw_mix(scenery->box.min.y, scenery->box.max.y, (double)row / last)};
}

static tw_cover_cell open_cell(const tw_scenery *scenery, tw_vec at)
{
    tw_land_cover pictured = pictured_land(scenery, at);
    tw_land_cover invented = pictured.pictured < 1 ? invent_land(scenery, at) : pictured;
    if (scenery->ground) {
        double cell_m = (scenery->box.max.x - scenery->box.min.x) / (scenery->cover_side - 1);
        invented = tw_land_cover_on_terrain(scenery, at, cell_m, invented);
    }
    tw_color color = tw_color_mix(invented.open_color, pictured.open_color, pictured.pictured);
    return (tw_cover_cell){
        .red = tw_share_to_byte(color.r),
        .green = tw_share_to_byte(color.g),
        .blue = tw_share_to_byte(color.b),
        .forest = tw_share_to_byte(tw_mix(invented.forest, pictured.forest, pictured.pictured)),
        .pictured = tw_share_to_byte(pictured.pictured)};
}

/* Densest in the middle, with a ragged rim. A village is at least a cell wide, so that it shows. */
static void add_town(tw_scenery *scenery, const tw_town *town)
{
    double last = scenery->cover_side - 1;
    double radius_m = tw_max(1000 * sqrt(town->population / (M_PI * PEOPLE_PER_KM2)) + 350,
                             (scenery->box.max.x - scenery->box.min.x) / last);
    double peak = tw_clamp(0.2 * log10(tw_max(town->population, 1)) - 0.3, 0.4, 1.1);
    tw_box reach = tw_box_grow((tw_box){town->at, town->at}, 2.4 * radius_m);
    tw_vec from = tw_scale(share_of_box(scenery->box, reach.min), last);
    tw_vec to = tw_scale(share_of_box(scenery->box, reach.max), last);
    for (size_t row = (size_t)tw_clamp(from.y, 0, last); (double)row <= tw_min(to.y, last); row++) {
        for (size_t column = (size_t)tw_clamp(from.x, 0, last);
             (double)column <= tw_min(to.x, last); column++) {
            tw_vec at = cell_position(scenery, column, row);
            tw_noise_point spot = tw_noise_point_at(scenery, at);
            double ragged =
                1 + 0.36 * tw_noise_point_fractal(&spot, scenery->seed + 3, radius_m * 0.55, 4);
            double out = tw_distance(at, town->at) / radius_m * tw_max(ragged, 0.75);
            double uneven = 0.2 * tw_noise_point_fractal(&spot, scenery->seed + 4, 2600, 3) *
                            tw_min(out + 0.3, 1);
            uint8_t *density = &scenery->cover[row * scenery->cover_side + column].town;
            *density =
                (uint8_t)tw_max(*density, tw_share_to_byte(peak * (1 - out * 0.72) +
                                                           uneven * tw_smoothstep(1.75, 1.3, out)));
        }
    }
}

bool tw_cover_build(tw_scenery *scenery)
{
    const tw_map_features *map_features = &scenery->map_features;
    size_t side = (size_t)tw_max(LEAST_SIDE,
                                 tw_max(map_features->imagery.columns, map_features->imagery.rows));
    scenery->cover_side = (uint32_t)side;
    scenery->cover = TW_NEW(&scenery->job, tw_cover_cell, side * side);
    if (!scenery->cover)
        return false;
    for (size_t i = 0; i < side * side; i++)
        scenery->cover[i] = open_cell(scenery, cell_position(scenery, i % side, i / side));
    for (size_t i = 0; i < map_features->towns.count; i++)
        add_town(scenery, &map_features->towns.items[i]);
    return true;
}

tw_land_cover tw_land_cover_at(const tw_scenery *scenery, tw_vec at)
{
    uint32_t side = scenery->cover_side;
    stencil s = stencil_at(tw_scale(share_of_box(scenery->box, at), side - 1), side, side);
    const tw_cover_cell *c = scenery->cover;
    tw_land_cover land = {.open_color = {(float)interpolate(&c->red, sizeof *c, &s),
                                         (float)interpolate(&c->green, sizeof *c, &s),
                                         (float)interpolate(&c->blue, sizeof *c, &s)},
                          .forest = interpolate(&c->forest, sizeof *c, &s),
                          .town = interpolate(&c->town, sizeof *c, &s),
                          .pictured = interpolate(&c->pictured, sizeof *c, &s)};
    if (scenery->map_features.town_outlines.rings.count &&
        tw_ring_index_find(&scenery->town_outlines, at))
        land.town = tw_max(land.town, OUTLINED_TOWN);
    return land;
}

/* Where a picture shows forest, its colour is already the forest's. */
tw_color tw_wood_color(const tw_land_cover *land)
{
    return tw_color_mix(WOOD, land->open_color,
                        tw_mix(0.12, 0.45 + 0.5 * land->forest, land->pictured));
}

tw_color tw_town_color(const tw_land_cover *land)
{
    return tw_color_mix(tw_color_mix(land->open_color, WOOD, 0.35), TOWN,
                        tw_smoothstep(-0.35, 0.8, land->town));
}

void tw_scenery_cover(const tw_scenery *scenery, double x_m, double y_m, tw_cover *cover)
{
    tw_land_cover land = tw_land_cover_at(scenery, (tw_vec){x_m, y_m});
    double built = tw_smoothstep(0, 0.35, land.town);
    tw_color color = tw_color_mix(tw_color_mix(land.open_color, tw_wood_color(&land), land.forest),
                                  tw_town_color(&land), built);
    tw_cover full = {sizeof full,
                     {color.r, color.g, color.b},
                     (float)(land.forest * (1 - built)),
                     (float)land.town};
    tw_copy_sized(cover, &full);
}
