/* What a plot is used for. It has a role of its own, which gives way wherever the land was mapped.
 */
#include "runtime/scenery/given.h"

static const double STREET_CROWN_M = 8, GREEN_QUARTER_M = 1900, COLOR_SCATTER_M = 900;

/* A field or a yard that meets something mapped is halved, down to this length. */
static const double SHORTEST_PART_M = 45;

/* On mapped land a yard only stands for roofs or crowns that are too small to visit. */
static const double YARDS_FROM_M = 5;

/* A village that is near a given street lies along it instead. */
static const double VILLAGE_REACH_M = 600;

static const tw_block_style VILLAGE = {17, 0.22, 0.75, 1, 2, 1};

static const uint32_t UNMAPPED = 1U << TW_USE_UNKNOWN;
static const uint32_t TOWNS = 1U << TW_USE_TOWN | 1U << TW_USE_INDUSTRY;
static const uint32_t FARMS = 1U << TW_USE_FARM;

/* A plot's slope is judged from uncarved heights this far apart: a stream's bank spoils no field.
 */
static const double PLOT_LIE_M = 40;

/* Each scales the open colour. They average to about 1, so the far view keeps it. */
static const tw_color CROPS[] = {
    {1.30F, 1.22F, 1.02F}, {1.22F, 1.17F, 0.92F}, {1.12F, 1.12F, 0.95F}, {1.00F, 1.02F, 0.95F},
    {0.88F, 1.00F, 0.84F}, {0.76F, 0.90F, 0.78F}, {0.72F, 0.80F, 0.80F}, {1.22F, 1.10F, 1.30F},
    {1.02F, 0.90F, 1.05F}, {0.95F, 0.98F, 0.98F}, {1.16F, 1.14F, 1.00F},
};

/* The plot less its roads, and a pavement or a verge: all round, or only beside them. */
static tw_quad clear_land(const tw_plot *plot, double verge_m, bool all_round)
{
    tw_vec size = tw_quad_size(&plot->quad);
    double in[4];
    for (int i = 0; i < 4; i++) {
        double in_m = all_round || plot->verges_m[i] > 0 ? plot->verges_m[i] * 1.15 + verge_m : 0;
        in[i] = tw_min(in_m / (i % 2 ? size.x : size.y), 0.45);
    }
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

tw_color tw_color_among_roofs(const tw_scenery *scenery, tw_vec at, tw_color ground, double least_m)
{
    static const tw_color CLAY = TW_RGB(0xB07358);
    double unseen = tw_smoothstep(YARDS_FROM_M, 3 * YARDS_FROM_M, least_m);
    return unseen > 0 ? tw_color_mix(ground, CLAY, 0.4 * unseen * tw_tiled_share(scenery, at))
                      : ground;
}

static void color_town(tw_visit *visit, const tw_plot *plot, tw_color color)
{
    color_plot(visit, plot, TW_THING_YARD,
               tw_color_among_roofs(visit->scenery, plot->quad.corners[0], color, visit->least_m));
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
    return land->town > TW_LEAST_TOWN + 0.27 * tw_random(seed, 22);
}

/* Villages string out along roads and rivers. */
static bool is_village(const tw_scenery *scenery, const tw_plot *plot)
{
    tw_vec middle = tw_quad_at(&plot->quad, 0.5, 0.5);
    const double *v = plot->verges_m;
    double by_road = v[0] + v[1] + v[2] + v[3] > 0 ? 0.3 : 0;
    double by_water = tw_nearness_of(scenery->area, middle, 0, 220) == TW_WITHIN ? 0.45 : 0;
    tw_noise_point spot = tw_noise_point_at(scenery, middle);
    double settled = tw_noise_point_noise(&spot, scenery->seed + 23, 2300);
    double odds = (by_road + by_water) * tw_smoothstep(-0.1, 0.6, settled + by_water) *
                  (1 - plot->land.forest);
    return tw_random(plot->seed, 24) < odds &&
           tw_street_distance_m(scenery, middle, VILLAGE_REACH_M) == VILLAGE_REACH_M &&
           !tw_villages_known(scenery, middle);
}

/* A few parks are scattered everywhere, and some quarters are nearly all green. */
static bool is_park(const tw_scenery *scenery, const tw_plot *plot)
{
    tw_noise_point spot = tw_noise_point_at(scenery, plot->quad.corners[0]);
    double green = tw_noise_point_fractal(&spot, scenery->seed + 26, GREEN_QUARTER_M, 2) -
                   0.45 * plot->land.town;
    return tw_random(plot->crop, 26) < 0.015 + 0.85 * tw_smoothstep(0, 0.5, green);
}

static bool can_be_farmed(const tw_scenery *scenery, const tw_plot *plot)
{
    return tw_lie_of(scenery, &plot->quad, PLOT_LIE_M, false).habitable;
}

/* A town climbs a hill house by house. */
static tw_role choose_role(const tw_scenery *scenery, const tw_plot *plot)
{
    if (tw_plot_is_built(&plot->land, plot->seed))
        return !plot->is_mapped && is_park(scenery, plot) ? TW_WOOD : TW_BLOCK;
    double wildness = tw_mix(tw_random(plot->crop, 17), tw_random(plot->seed, 17), 0.35);
    if (tw_smoothstep(0.08, 0.92, wildness) > plot->land.farmed || plot->land.farmed == 0 ||
        !can_be_farmed(scenery, plot))
        return TW_WILDS;
    double wooded = tw_mix(tw_random(plot->crop, 27), tw_random(plot->seed, 28), 0.35);
    if (tw_smoothstep(0.08, 0.92, wooded) < plot->land.forest)
        return TW_WOOD;
    return is_village(scenery, plot) ? TW_VILLAGE : TW_FIELD;
}

/* Each plot takes its colour from a little way off, which turns a picture's soft edges ragged. */
static void scatter_color(const tw_scenery *scenery, tw_plot *plot)
{
    tw_vec offset = {tw_random(plot->seed, 18) - 0.5, tw_random(plot->seed, 19) - 0.5};
    tw_vec at = tw_add(tw_quad_at(&plot->quad, 0.5, 0.5), tw_scale(offset, COLOR_SCATTER_M));
    if (plot->land.pictured > 0)
        plot->land.open_color = tw_broad_cover_at(scenery, at).open_color;
}

static void make_block(tw_visit *visit, const tw_plot *plot)
{
    bool leafy = tw_random(plot->crop, 29) < 0.55;
    tw_quad kerb = clear_land(plot, 1.5, true);
    tw_quad land = leafy ? clear_land(plot, 1.5 + STREET_CROWN_M / 2, true) : kerb;
    double shade = 0.84 + 0.1 * tw_random(plot->seed, 25) + 0.2 * tw_random(plot->crop, 25);
    tw_color color =
        tw_color_mix(tw_town_color(&plot->land), tw_wood_color(&plot->land), leafy ? 0.16 : 0);
    color_town(visit, plot, tw_color_scale(color, shade));
    tw_block_style style =
        plot->role == TW_VILLAGE ? VILLAGE : tw_block_style_of(&plot->land, plot->seed);
    tw_visit_block(visit, plot, &land, &style);
    if (leafy)
        tw_visit_hedges(visit, &kerb, 0, STREET_CROWN_M, plot->seed);
}

static void make_field(tw_visit *visit, const tw_plot *plot)
{
    tw_quad land = clear_land(plot, 2.5, true);
    color_plot(visit, plot, TW_THING_FIELD, crop_color(plot));
    tw_visit_hedges(visit, &land, -0.55, TW_LARGEST_CROWN_M, plot->seed);
}

static void make_woods(tw_visit *visit, const tw_plot *plot)
{
    tw_quad land = clear_land(plot, 1, plot->role == TW_WOOD);
    tw_visit_woods(visit, plot, &land);
    if (plot->role == TW_WOOD || plot->role == TW_WILDS) {
        land = clear_land(plot, 3, false);
        tw_visit_undergrowth(visit, plot, &land);
    }
}

/* Fields and yards on mapped land. A part that holds two uses, or a field that a road or a building
 * is in, is halved; at the last it is left as the cover colours it.
 * NOLINTNEXTLINE(misc-no-recursion): it halves, down to SHORTEST_PART_M */
static void color_parts(tw_visit *visit, tw_plot part)
{
    const tw_scenery *scenery = visit->scenery;
    if (!tw_visit_meets(visit, &part.quad, 0))
        return;
    tw_box box = tw_box_of(part.quad.corners, 4);
    uint32_t uses = tw_mapped_uses_in(scenery, box);
    bool is_farm = (uses & ~(FARMS | (part.role == TW_FIELD ? UNMAPPED : 0))) == 0;
    if (is_farm && !tw_given_roads_meet(scenery, &part.quad) &&
        tw_given_buildings_near(scenery, box, 0, 1) == 0) {
        part.land = tw_land_cover_at(scenery, tw_box_middle(box));
        if (part.land.town < TW_VILLAGE_TOWN && part.land.gardens == 0 &&
            can_be_farmed(scenery, &part))
            color_plot(visit, &part, TW_THING_FIELD, crop_color(&part));
        return;
    }
    tw_vec size = tw_quad_size(&part.quad);
    bool may_be_farm = (uses & FARMS) || (part.role == TW_FIELD && (uses & UNMAPPED));
    bool has_yards = visit->least_m >= YARDS_FROM_M;
    if ((may_be_farm || has_yards) &&
        tw_max(size.x, size.y) > tw_max(2 * SHORTEST_PART_M, 4 * visit->least_m)) {
        for (uint32_t i = 0; i < 2; i++) {
            tw_plot half = part;
            tw_vec from = size.x > size.y ? (tw_vec){i / 2.0, 0} : (tw_vec){0, i / 2.0};
            tw_vec across = size.x > size.y ? (tw_vec){0.5, 1} : (tw_vec){1, 0.5};
            half.quad = tw_quad_part(&part.quad, (tw_box){from, tw_add(from, across)});
            half.seed = tw_hash(part.seed, 2 + i);
            color_parts(visit, half);
        }
    } else if (has_yards && (uses & ~(UNMAPPED | TOWNS)) == 0) {
        part.land = tw_land_cover_at(scenery, tw_box_middle(box));
        if (part.land.town > TW_VILLAGE_TOWN)
            color_town(visit, &part, tw_town_color(&part.land));
    }
}

static void make_mapped_land(tw_visit *visit, const tw_plot *plot, uint32_t uses)
{
    if (!visit->scenery->is_wild &&
        (tw_visit_wants(visit, TW_THING_FIELD) || tw_visit_wants(visit, TW_THING_YARD)))
        color_parts(visit, *plot);
    /* Its middle may lie in a gap of a town that the rest of it is in. */
    bool meets_town = (uses & TOWNS) ||
                      ((uses & UNMAPPED) &&
                       tw_broad_cover_at(visit->scenery, tw_quad_at(&plot->quad, 0.5, 0.5)).town >
                           TW_VILLAGE_TOWN);
    if (plot->role == TW_BLOCK || plot->role == TW_VILLAGE ||
        (meets_town && !visit->scenery->is_wild)) {
        tw_quad land = clear_land(plot, 1.5, true);
        tw_block_style style =
            plot->role == TW_VILLAGE ? VILLAGE : tw_block_style_of(&plot->land, plot->seed);
        tw_visit_block(visit, plot, &land, &style);
    }
    if ((uses & ~(TOWNS | FARMS | (plot->role == TW_FIELD ? UNMAPPED : 0))) ||
        tw_given_buildings_near(visit->scenery, tw_box_of(plot->quad.corners, 4), 0, 1) > 0)
        make_woods(visit, plot);
}

void tw_visit_plot(tw_visit *visit, tw_plot plot)
{
    const tw_scenery *scenery = visit->scenery;
    tw_box box = tw_box_of(plot.quad.corners, 4);
    uint32_t uses = tw_mapped_uses_in(scenery, box);
    plot.is_mapped = uses != UNMAPPED || tw_anything_given_near(scenery, box, 2 * TW_FRONTAGE_M);
    scatter_color(scenery, &plot);
    plot.role = choose_role(scenery, &plot);
    if (plot.is_mapped) {
        make_mapped_land(visit, &plot, uses);
    } else if (plot.role == TW_BLOCK || plot.role == TW_VILLAGE) {
        make_block(visit, &plot);
    } else if (plot.role == TW_FIELD) {
        make_field(visit, &plot);
    } else {
        double shade = 0.92 + 0.16 * tw_random(plot.seed, 25);
        if (plot.role == TW_WOOD)
            color_plot(visit, &plot, TW_THING_YARD,
                       tw_color_scale(tw_wood_color(&plot.land), shade));
        make_woods(visit, &plot);
    }
    if (plot.role != TW_BLOCK && plot.role != TW_VILLAGE) {
        tw_quad land = clear_land(&plot, 3, false);
        tw_visit_riverside(visit, &plot, &land);
    }
}
