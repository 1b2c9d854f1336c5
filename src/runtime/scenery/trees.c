/* Trees: one alone, those of a wood, and those along an edge. */
#include "runtime/scenery/given.h"

/* From the bank to the edge of a crown. */
static const double TREE_MARGIN_M = 2;

/* On steep ground, floods scour this much more. */
static const double SCOURED_M = 6;

/* A hillside is seen from the side, where gaps show more. */
static const double FLAT_SPACING_M = 10.5, HILL_SPACING_M = 8, HEDGE_SPACING_M = 9;

/* The odds of a tree where there is no wood, and in a garden. */
static const double STRAYS = 0.012, GARDEN_TREES = 0.16;

static const double TROPICAL_TREE_LINE_M = 3400, TEMPERATE_TREE_LINE_M = 2600;

static const tw_color LEAVES[] = {TW_RGB(0x3A5C2C), TW_RGB(0x2F5029), TW_RGB(0x4A6A30),
                                  TW_RGB(0x35573A), TW_RGB(0x5A7034)};
static const tw_color HILL_LEAVES[] = {TW_RGB(0x40622E), TW_RGB(0x687C36)};
static const tw_color NEEDLES[] = {TW_RGB(0x345234), TW_RGB(0x546C34)};

/* Broad leaves give way to needles with height, and all are stunted near the tree line. */
static tw_color suit_to_height(const tw_scenery *scenery, tw_vec at, tw_thing *tree)
{
    double up = tw_share_of_tree_line(scenery, at, tree->base_m);
    double lowland =
        tw_smoothstep(TROPICAL_TREE_LINE_M, TEMPERATE_TREE_LINE_M, tw_tree_line_m(scenery, at));
    bool has_needles =
        tw_random(tree->variety, 4) < 0.85 * tw_smoothstep(0.05, 0.65, up) + 0.12 * lowland;
    double stunting = 1 - 0.5 * tw_smoothstep(0.8, 1.05, up);
    tree->extent_m *= (float)(stunting * (has_needles ? 0.8 : 1));
    tree->height_m *= (float)(stunting * (has_needles ? 1.5 : 1.2));
    if (has_needles)
        tree->form = tw_random(tree->variety, 5) < 0.6 ? TW_FORM_SPRUCE : TW_FORM_FIR;
    const tw_color *range = has_needles ? NEEDLES : HILL_LEAVES;
    return tw_color_mix(range[0], range[1], tw_random(tree->variety, 3));
}

void tw_visit_tree(tw_visit *visit, tw_vec at, double most_crown_m, uint32_t seed)
{
    static const double CENTRE[] = {0, 0};
    const tw_scenery *scenery = visit->scenery;
    double crown_m = tw_min(most_crown_m, TW_LARGEST_CROWN_M) * (0.55 + 0.45 * tw_random(seed, 0));
    tw_quad quad = tw_quad_round(at, crown_m);
    if (crown_m < visit->least_m || !tw_visit_wants(visit, TW_THING_TREE) ||
        !tw_visit_meets(visit, &quad, 0))
        return;
    tw_footing footing = tw_footing_at(scenery, at);
    if (!(tw_random(seed, 50) < tw_tree_odds(scenery, at, footing)))
        return;
    tw_thing tree = {.kind = TW_THING_TREE,
                     .variety = seed,
                     .extent_m = (float)crown_m,
                     .height_m = (float)(crown_m * (0.9 + 0.5 * tw_random(seed, 1))),
                     .base_m = footing.height_m};
    tw_color leaves = scenery->ground ? suit_to_height(scenery, at, &tree)
                                      : tw_color_scale(LEAVES[tw_hash(seed, 2) % TW_COUNT(LEAVES)],
                                                       0.9 + 0.3 * tw_random(seed, 3));
    tree.top_height_m = tree.height_m;
    quad = tw_quad_round(at, tree.extent_m);
    tw_shape crown = {CENTRE, 1, at, {1, 0}, tree.extent_m / 2};
    double margin_m = TREE_MARGIN_M + SCOURED_M * tw_smoothstep(0.25, 0.6, footing.slope);
    if (tree.extent_m >= visit->least_m && tw_shape_is_dry(scenery->area, &crown, margin_m) &&
        !tw_given_roads_meet(scenery, &quad) &&
        tw_given_buildings_near(scenery, (tw_box){at, at}, crown.radius_m, 1) == 0)
        tw_visit_emit(visit, tree, &quad, leaves);
}

static bool wants_trees(const tw_visit *visit)
{
    return visit->least_m <= TW_LARGEST_CROWN_M && tw_visit_wants(visit, TW_THING_TREE);
}

/* A use that was mapped holds to its very outline. Elsewhere a wood fills its plot, and wild land
 * follows the cover, so that its woods have natural edges. */
static double odds_of_tree(const tw_scenery *scenery, const tw_plot *plot, tw_vec at)
{
    if (plot->role == TW_WOOD && !plot->is_mapped)
        return 1;
    tw_land_cover land = tw_land_cover_at(scenery, at);
    if (land.gardens > 0 && plot->is_mapped)
        return GARDEN_TREES * land.gardens * land.trees * (0.3 + 1.4 * tw_woods_at(scenery, at, 0));
    double odds = 0.9 * tw_smoothstep(0.2, 0.9, land.forest);
    if (land.use == TW_USE_UNKNOWN && plot->role == TW_WOOD)
        odds = 1;
    else if (land.use == TW_USE_UNKNOWN && plot->role == TW_WILDS)
        odds += STRAYS * land.trees;
    else if (land.use == TW_USE_UNKNOWN && plot->role != TW_BLOCK)
        return 0;
    return plot->is_mapped ? odds * tw_smoothstep(TW_LEAST_TOWN, 0, land.town) : odds;
}

static void try_tree(tw_visit *visit, const tw_plot *plot, tw_vec at, uint32_t seed)
{
    if (tw_box_holds(tw_box_grow(visit->box, TW_LARGEST_CROWN_M / 2), at) &&
        TW_LARGEST_CROWN_M * (0.55 + 0.45 * tw_random(seed, 0)) >= visit->least_m &&
        tw_random(seed, 7) < odds_of_tree(visit->scenery, plot, at))
        tw_visit_tree(visit, at, TW_LARGEST_CROWN_M, seed);
}

void tw_visit_woods(tw_visit *visit, const tw_plot *plot, const tw_quad *land)
{
    tw_chances chances = {plot,
                          land,
                          visit->scenery->ground ? HILL_SPACING_M : FLAT_SPACING_M,
                          TW_LARGEST_CROWN_M / 2,
                          plot->seed,
                          try_tree};
    if (wants_trees(visit))
        tw_visit_chances(visit, &chances);
}

void tw_visit_hedges(tw_visit *visit, const tw_quad *land, double lushness, double crown_m,
                     uint32_t seed)
{
    for (uint32_t edge = 0; edge < 4 && wants_trees(visit); edge++) {
        uint32_t hedge = tw_hash(seed, edge);
        tw_vec from = land->corners[edge];
        tw_vec to = land->corners[(edge + 1) % 4];
        int count = (int)(tw_distance(from, to) / HEDGE_SPACING_M);
        double luck = tw_random(hedge, 0);
        double fullness = 1.5 * luck * luck * luck * luck + lushness;
        for (int i = 0; i < count; i++) {
            uint32_t own = tw_hash_cell(hedge, i, 1);
            if (tw_noise(hedge, i / 4.0, 0.5, 0) < fullness)
                tw_visit_tree(visit, tw_lerp(from, to, (i + tw_random(own, 8)) / count), crown_m,
                              own);
        }
    }
}
