/* What a plot is used for, and the trees of the open land. */
#include "runtime/scenery/scenery.h"

/* From the bank to the edge of a crown. */
static const double TREE_MARGIN_M = 2;

static const double LARGEST_CROWN_M = 13, WOOD_SPACING_M = 10.5, HEDGE_SPACING_M = 9;
static const double STREET_CROWN_M = 8, GREEN_QUARTER_M = 1900, COLOR_SCATTER_M = 900;

/* A plot's slope is judged from uncarved heights this far apart: a stream's bank spoils no field.
 */
static const double PLOT_LIE_M = 40;

static const tw_color LEAVES[] = {TW_RGB(0x3A5C2C), TW_RGB(0x2F5029), TW_RGB(0x4A6A30),
                                  TW_RGB(0x35573A), TW_RGB(0x5A7034)};

/* Each scales the open colour. They average to about 1, so the far view keeps it. */
static const tw_color CROPS[] = {
    {1.30F, 1.22F, 1.02F}, {1.22F, 1.17F, 0.92F}, {1.12F, 1.12F, 0.95F}, {1.00F, 1.02F, 0.95F},
    {0.88F, 1.00F, 0.84F}, {0.76F, 0.90F, 0.78F}, {0.72F, 0.80F, 0.80F}, {1.22F, 1.10F, 1.30F},
    {1.02F, 0.90F, 1.05F}, {0.95F, 0.98F, 0.98F}, {1.16F, 1.14F, 1.00F},
};

void tw_visit_tree(tw_visit *visit, tw_vec at, double most_crown_m, uint32_t seed)
{
    static const double CENTRE[] = {0, 0};
    double crown_m = tw_min(most_crown_m, LARGEST_CROWN_M) * (0.55 + 0.45 * tw_random(seed, 0));
    double r = crown_m / 2;
    tw_quad quad = {
        {{at.x - r, at.y - r}, {at.x + r, at.y - r}, {at.x + r, at.y + r}, {at.x - r, at.y + r}}};
    if (crown_m < visit->least_m || !tw_visit_wants(visit, TW_THING_TREE) ||
        !tw_visit_meets(visit, &quad, 0) || !tw_tree_can_grow(visit->scenery, at, seed) ||
        !tw_shape_is_dry(visit->scenery->area, &(tw_shape){CENTRE, 1, at, {1, 0}, r},
                         TREE_MARGIN_M) ||
        tw_given_roads_meet(visit->scenery, &quad))
        return;
    float height_m = (float)(crown_m * (0.9 + 0.5 * tw_random(seed, 1)));
    tw_thing tree = {.kind = TW_THING_TREE,
                     .variety = seed,
                     .extent_m = (float)crown_m,
                     .height_m = height_m,
                     .top_height_m = height_m};
    tw_color leaves = LEAVES[tw_hash(seed, 2) % TW_COUNT(LEAVES)];
    tw_visit_emit(visit, tree, &quad, tw_color_scale(leaves, 0.9 + 0.3 * tw_random(seed, 3)));
}

static bool wants_trees(const tw_visit *visit)
{
    return visit->least_m <= LARGEST_CROWN_M && tw_visit_wants(visit, TW_THING_TREE);
}

static void plant_wood(tw_visit *visit, const tw_quad *land, uint32_t seed)
{
    tw_vec size = tw_quad_size(land);
    int columns = (int)(size.x / WOOD_SPACING_M);
    int rows = (int)(size.y / WOOD_SPACING_M);
    for (int row = 0; row < rows && wants_trees(visit); row++) {
        for (int column = 0; column < columns; column++) {
            uint32_t own = tw_hash_cell(seed, column, row);
            tw_vec at = tw_quad_at(land, (column + tw_random(own, 8)) / columns,
                                   (row + tw_random(own, 9)) / rows);
            tw_visit_tree(visit, at, LARGEST_CROWN_M, own);
        }
    }
}

/* Trees stand in clumps along some edges: a field's hedges, or a block's pavements. */
static void plant_edges(tw_visit *visit, const tw_quad *land, double lushness, double crown_m,
                        uint32_t seed)
{
    for (uint32_t edge = 0; edge < 4 && wants_trees(visit); edge++) {
        uint32_t hedge = tw_hash(seed, edge);
        tw_vec from = land->corners[edge];
        tw_vec to = land->corners[(edge + 1) % 4];
        int count = (int)(tw_distance(from, to) / HEDGE_SPACING_M);
        double fullness = 1.5 * pow(tw_random(hedge, 0), 4) + lushness;
        for (int i = 0; i < count; i++) {
            uint32_t own = tw_hash_cell(hedge, i, 1);
            if (tw_noise(hedge, i / 4.0, 0.5, 0) < fullness)
                tw_visit_tree(visit, tw_lerp(from, to, (i + tw_random(own, 8)) / count), crown_m,
                              own);
        }
    }
}

/* The plot less its roads, and a pavement or a verge beside each. */
static tw_quad clear_land(const tw_plot *plot, double verge_m)
{
    tw_vec size = tw_quad_size(&plot->quad);
    double in[4];
    for (int i = 0; i < 4; i++)
        in[i] = tw_min((plot->verges_m[i] * 1.15 + verge_m) / (i % 2 ? size.x : size.y), 0.45);
    return tw_quad_part(&plot->quad, (tw_box){{in[3], in[0]}, {1 - in[1], 1 - in[2]}});
}

static void color_plot(tw_visit *visit, const tw_plot *plot, tw_thing_kind kind, tw_color color)
{
    tw_vec size = tw_quad_size(&plot->quad);
    tw_thing thing = {.kind = kind,
                      .variety = plot->seed,
                      .extent_m = (float)tw_max(size.x, size.y),
                      .strength = (float)plot->strength};
    tw_visit_emit(visit, thing, &plot->quad, color);
}

static tw_color crop_color(const tw_plot *plot)
{
    tw_color crop = CROPS[tw_hash(plot->crop, 20) % TW_COUNT(CROPS)];
    tw_color own = CROPS[tw_hash(plot->seed, 21) % TW_COUNT(CROPS)];
    tw_color tint =
        tw_color_mix(tw_color_mix(crop, own, 0.3), (tw_color){1, 1, 1}, 0.45 * plot->land.pictured);
    tw_color open_color = plot->land.open_color;
    return (tw_color){open_color.r * tint.r, open_color.g * tint.g, open_color.b * tint.b};
}

bool tw_plot_is_built(const tw_land_cover *land, uint32_t seed)
{
    return land->town > 0.03 + 0.27 * tw_random(seed, 22);
}

/* Villages string out along roads and rivers. */
static bool is_village(const tw_visit *visit, const tw_plot *plot)
{
    tw_vec middle = tw_quad_at(&plot->quad, 0.5, 0.5);
    const double *v = plot->verges_m;
    double by_road = v[0] + v[1] + v[2] + v[3] > 0 ? 0.3 : 0;
    double by_water = tw_nearness_of(visit->scenery->area, middle, 0, 220) == TW_WITHIN ? 0.45 : 0;
    tw_noise_point spot = tw_noise_point_at(visit->scenery, middle);
    double settled = tw_noise_point_noise(&spot, visit->scenery->seed + 23, 2300);
    return tw_random(plot->seed, 24) < (by_road + by_water) *
                                           tw_smoothstep(-0.1, 0.6, settled + by_water) *
                                           (1 - plot->land.forest);
}

static void make_wood(tw_visit *visit, const tw_plot *plot)
{
    tw_quad land = clear_land(plot, 1);
    double shade = 0.92 + 0.16 * tw_random(plot->seed, 25);
    color_plot(visit, plot, TW_THING_YARD, tw_color_scale(tw_wood_color(&plot->land), shade));
    plant_wood(visit, &land, plot->seed);
}

static void make_block(tw_visit *visit, const tw_plot *plot, double town)
{
    bool leafy = tw_random(plot->crop, 29) < 0.55;
    tw_quad kerb = clear_land(plot, 1.5);
    tw_quad land = leafy ? clear_land(plot, 1.5 + STREET_CROWN_M / 2) : kerb;
    double shade = 0.84 + 0.1 * tw_random(plot->seed, 25) + 0.2 * tw_random(plot->crop, 25);
    tw_color color =
        tw_color_mix(tw_town_color(&plot->land), tw_wood_color(&plot->land), leafy ? 0.16 : 0);
    color_plot(visit, plot, TW_THING_YARD, tw_color_scale(color, shade));
    tw_visit_block(visit, &land, town, plot->seed);
    if (leafy)
        plant_edges(visit, &kerb, 0, STREET_CROWN_M, plot->seed);
}

static void make_field(tw_visit *visit, const tw_plot *plot)
{
    tw_quad land = clear_land(plot, 2.5);
    color_plot(visit, plot, TW_THING_FIELD, crop_color(plot));
    plant_edges(visit, &land, -0.55, LARGEST_CROWN_M, plot->seed);
}

static void settle(tw_visit *visit, const tw_plot *plot)
{
    if (is_village(visit, plot))
        make_block(visit, plot, 0);
    else
        make_field(visit, plot);
}

/* A few parks are scattered everywhere, and some quarters are nearly all green. */
static bool is_park(const tw_visit *visit, const tw_plot *plot)
{
    tw_noise_point spot = tw_noise_point_at(visit->scenery, plot->quad.corners[0]);
    double green = tw_noise_point_fractal(&spot, visit->scenery->seed + 26, GREEN_QUARTER_M, 2) -
                   0.45 * plot->land.town;
    return tw_random(plot->crop, 26) < 0.015 + 0.85 * tw_smoothstep(0, 0.5, green);
}

/* Each plot takes its colour from a little way off, which turns a picture's soft edges ragged. */
static tw_plot with_scattered_color(const tw_visit *visit, tw_plot plot)
{
    tw_vec offset = {tw_random(plot.seed, 18) - 0.5, tw_random(plot.seed, 19) - 0.5};
    tw_vec at = tw_add(tw_quad_at(&plot.quad, 0.5, 0.5), tw_scale(offset, COLOR_SCATTER_M));
    if (plot.land.pictured > 0)
        plot.land.open_color = tw_land_cover_at(visit->scenery, at).open_color;
    return plot;
}

/* Land that is too steep or high to farm, and isn't wooded, is left as the cover colours it. A town
 * climbs a hill house by house. */
void tw_visit_plot(tw_visit *visit, const tw_plot *given)
{
    tw_plot scattered = with_scattered_color(visit, *given);
    const tw_plot *plot = &scattered;
    bool built = tw_plot_is_built(&plot->land, plot->seed);
    double wooded = tw_mix(tw_random(plot->crop, 27), tw_random(plot->seed, 28), 0.35);
    if (built ? is_park(visit, plot) : tw_smoothstep(0.08, 0.92, wooded) < plot->land.forest)
        make_wood(visit, plot);
    else if (built)
        make_block(visit, plot, plot->land.town);
    else if (tw_lie_of(visit->scenery, &plot->quad, PLOT_LIE_M, false).habitable)
        settle(visit, plot);
}
